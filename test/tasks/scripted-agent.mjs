// A native agent that does what `plan.json` in the given folder says, and logs each call to `calls.ndjson` there.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const [folder, ...args] = process.argv.slice(2);
const { AAC_MODEL: model = 'own', AAC_GOAL: prompt, AAC_CONVERSATION: resumed } = process.env;
const turns = JSON.parse(readFileSync(join(folder, 'plan.json'), 'utf8'))[model];
const number = claimTurn();
const turn = turns[Math.min(number, turns.length - 1)];
const conversation = resumed ?? `${model}-${number}`;
const emit = (event) => console.log(JSON.stringify({ aac: 1, conversation, ...event }));
const answers = createInterface({ input: process.stdin })[Symbol.asyncIterator]();

appendFileSync(
  join(folder, 'calls.ndjson'),
  `${JSON.stringify({ model, prompt, resumed, args, cwd: process.cwd() })}\n`,
);
emit({ type: 'hello', agent: 'scripted' });
for (let step = 0; step < (turn.steps ?? 1); step += 1) {
  emit({ type: 'decide', id: step });
  if (JSON.parse((await answers.next()).value).action === 'STOP') process.exit(0);
  emit({ type: 'usage', model, input: turn.input ?? 1000, output: 100 });
  if (turn.shell === undefined) continue;
  emit({ type: 'tool', id: step, name: 'bash', kind: 'shell', input: { command: turn.shell } });
  const { status } = spawnSync('sh', ['-c', turn.shell], { env: { ...process.env, OUT: folder }, stdio: 'ignore' });
  emit({ type: 'tool_result', id: step, ok: status === 0, output: `step ${step}` });
}
for (const event of turn.events ?? [{ type: 'message', text: turn.text ?? 'Done.' }]) emit(event);
emit({ type: 'end', ok: turn.exit === undefined });
process.exit(turn.exit ?? 0);

/** Candidates that start side by side each get a turn of their own. */
function claimTurn() {
  for (let turn = 0; ; turn += 1) if (mkdirOnce(join(folder, `turn-${model}-${turn}`))) return turn;
}

function mkdirOnce(path) {
  try {
    mkdirSync(path);
    return true;
  } catch (error) {
    if (error.code !== 'EEXIST') throw error;
    return false;
  }
}
