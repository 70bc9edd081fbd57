import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import type { Proposal } from '../../../src/controller/policy.js';
import { rulePolicy } from '../../../src/controller/rules/rule-policy.js';
import { createRun } from '../../../src/runs/open-run.js';
import { steadyClock } from '../../../src/supervisor/loop/run.js';
import { superviseAgent } from '../../../src/supervisor/supervise.js';
import { ndjson, parseLines, sandbox } from '../../support/aac.js';
import { type ReplayOptions, testContext } from '../../support/replay.js';
import { BRIDGES, type Harness } from './harnesses.js';

export interface Trial extends ReplayOptions {
  /** What the model calls, one for each reply: `shell`, or the name of a sub-agent. Then it answers. */
  calls: string[];
  /** What the policy says the first time that it is asked at a point after a call. Otherwise the shipped rules decide. */
  at?: Record<string, Omit<Proposal, 'reason'>>;
  /** The harness exits when it is handed a text for the model, so the model never gets it. */
  diesOnMessage?: boolean;
}

/** Runs a stand-in under the real supervisor and controller. The stand-in's journal says what really happened. */
export async function steer(harness: Harness, { calls, at = {}, diesOnMessage, ...options }: Trial) {
  const box = sandbox();
  const due = new Map(Object.entries(at));
  const policy = {
    name: 'scripted',
    decide(input) {
      const { point } = input.situation;
      const proposal = due.get(point);
      return run.state.toolCalls > 0 && due.delete(point)
        ? { ...proposal, reason: 'scripted' }
        : rulePolicy.decide(input);
    },
  };
  const context = await testContext({ steer: true, policy, ...options });
  if (at.step?.action === 'COMPACT') context.config.tuned = {};
  const run = createRun(context, { clock: steadyClock });
  const entries = [];
  run.watch({ name: 'test', logged: (entry) => void entries.push(entry) });
  run.start();

  const [program, ...args] = harness.command;
  const outcome = await superviseAgent(run, {
    ...streamsFor(harness),
    command: [process.execPath, join(import.meta.dirname, 'stand-ins', program), ...args],
    cwd: box.cwd,
    env: { ...box.env, SCRIPT: JSON.stringify({ calls, diesOnMessage }), JOURNAL: box.write('journal', '') },
    bridges: BRIDGES,
    runtime: context.settings.runtime,
    checkers: [],
    display: undefined,
    answers: true,
    steer: true,
  });
  const journal = parseLines(box.read('journal'));
  const receiptOf = (reason: string) => {
    const made = entries.find((entry) => entry.made?.decision.reason === reason)?.made;
    return made && (entries.findLast(({ receipt }) => receipt?.seq === made.seq)?.receipt.status ?? 'advisory');
  };
  return {
    exitCode: outcome.exitCode,
    summary: await run.finish(outcome.ending),
    requests: journal.filter(({ agent }) => agent),
    ran: journal.flatMap(({ ran }) => ran ?? []),
    receiptOf,
  };
}

function streamsFor({ client }: Harness) {
  if (!client) return { stdin: undefined, stdout: undefined };
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  const send = (lines: object[] | null) => (lines ? stdin.write(ndjson(...lines)) : stdin.end());
  // A real client is another process, so it cannot answer in the same tick in which aac reads the line.
  const answer = (line: string) => setImmediate(() => stdin.writable && send(client(JSON.parse(line))));
  createInterface({ input: stdout }).on('line', answer);
  send(client());
  return { stdin, stdout };
}
