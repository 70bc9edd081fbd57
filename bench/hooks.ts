import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Figure, timeInTurn } from './support/figure.js';
import { AAC, inScratch, type Scratch } from './support/scratch.js';

const ROUNDS = 60;
const HOOK = join(dirname(AAC), 'hook.cjs');

/** A step of Claude Code: a tool's result of 4 kB and a new request in the transcript, under a daily cap. */
export default async function hooks(): Promise<Figure[]> {
  return inScratch(async (scratch) => {
    const served = sessionIn(scratch, 'served');
    const alone = sessionIn(scratch, 'alone');
    const server = spawn(process.execPath, [AAC, 'serve', '--port', '0'], { cwd: scratch.path(''), env: served.env });
    try {
      await Promise.race([once(server.stdout, 'data'), once(server.stderr, 'data')]);
      for (const session of [served, alone]) session.prompt();
      const [bare = 0, ...times] = await timeInTurn(
        ROUNDS,
        () => node(['-e', '0'], alone.env),
        () => served.step([HOOK, 'claude']),
        () => alone.step([HOOK, 'claude']),
        () => served.step([AAC, 'hook', 'claude']),
        () => alone.step([AAC, 'hook', 'claude']),
      );
      for (const session of [served, alone]) session.check();
      const cases = [
        { name: 'installed hook, server up', atMost: 1.7 },
        { name: 'installed hook, no server', atMost: 3 },
        { name: 'aac hook, server up', atMost: 1.7 },
        { name: 'aac hook, no server', atMost: 3 },
      ];
      return cases.map((figure, index) => {
        const ms = times[index] ?? Number.NaN;
        return {
          ...figure,
          value: ms / bare,
          unit: '× node -e 0',
          detail: `${ms.toFixed(1)} ms / ${bare.toFixed(1)} ms`,
        };
      });
    } finally {
      server.kill();
      await once(server, 'close');
    }
  });
}

function sessionIn({ path, env: base }: Scratch, name: string) {
  const env = { ...base, AAC_HOME: path(name), AAC_HOOK_BUDGET_MS: '10000' };
  const transcript_path = path(`${name}.jsonl`);
  mkdirSync(path(name));
  writeFileSync(join(path(name), 'aac.yaml'), 'limits: {max_daily_cost: 100}');
  const common = { session_id: name, transcript_path, cwd: path('') };
  let steps = 0;
  return {
    env,
    prompt: () => node([HOOK, 'claude'], env, JSON.stringify({ ...common, hook_event_name: 'UserPromptSubmit' })),
    step(args: string[]): void {
      const id = `call-${++steps}`;
      const message = { id, model: 'claude-sonnet-4-5', stop_reason: 'tool_use', usage: { input_tokens: 10 } };
      appendFileSync(transcript_path, `${JSON.stringify({ type: 'assistant', sessionId: name, message })}\n`);
      const call = {
        tool_name: 'Bash',
        tool_use_id: id,
        tool_input: { command: `cat ${id}` },
        tool_response: 'line\n'.repeat(800),
      };
      const payload = { ...common, hook_event_name: 'PostToolBatch', tool_calls: [call] };
      node(args, env, JSON.stringify(payload));
    },
    /** A hook that did nothing would be fast too. */
    check(): void {
      const [run] = JSON.parse(node([AAC, 'status', '--json'], env)).runs;
      if (run?.tool_calls !== steps || run.tokens.input !== steps * 10) throw new Error(`the ${name} hooks lost steps`);
    },
  };
}

function node(args: string[], env: NodeJS.ProcessEnv, input = ''): string {
  return spawnSync(process.execPath, args, { env, input, encoding: 'utf8' }).stdout;
}
