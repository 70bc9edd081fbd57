import { randomUUID } from 'node:crypto';
import type { AgentEvent } from '../../../protocol/events.js';
import { LedgerRecorder } from '../../../src/runs/ledger-recorder.js';
import { createRun } from '../../../src/runs/open-run.js';
import { openDatabase } from '../../../src/store/database.js';
import { ledgerCaller } from '../../../src/store/ledger-calls.js';
import type { LedgerPort } from '../../../src/store/ledger-port.js';
import type { AttemptRecord } from '../../../src/store/task-records/records.js';
import { TASKS_SCHEMA } from '../../../src/store/task-records/schema.js';
import { writeTask } from '../../../src/store/task-records/write.js';
import { testContext } from '../../support/replay.js';
import { attemptRecords, taskRecord } from '../../tasks/records.js';
import { CALLS, DIFFS, PROJECTS, RED_TEST } from './sample-text.js';

const [MINUTE, DAY] = [60_000, 86_400_000];
const LADDER = ['claude-haiku-4-5', 'claude-sonnet-4-5', 'claude-opus-4-5'];
const OFFERS = {
  models: LADDER.map((id, index) => ({ id, tier: (['small', 'large', 'frontier'] as const)[index] })),
  tools: [{ id: 'grep', deterministic: true }, { id: 'browser' }],
};

interface Plan {
  start: number;
  project: string;
  goal: string;
  agent: string;
  /** Without one, the agent asks at each step and follows. */
  model?: string;
  steps: number;
  loops?: boolean;
  /** Of a task's own run: how many it took. With none, experience was reused. */
  rungs?: number;
  parent?: string;
  id?: string;
  isLive?: boolean;
}

/** Fills a data folder with made-up weeks of work. Every run goes through the real loop and the real writer. */
export async function writeSampleStore(home: string, days: number) {
  const context = await testContext();
  const db = openDatabase(home, TASKS_SCHEMA);
  const write = ledgerCaller(home);
  let seed = 11;
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  const between = (low: number, high: number) => Math.floor(low + random() * (high - low + 1));
  const pick = <T>(items: readonly T[]) => items[between(0, items.length - 1)];

  async function play(plan: Plan) {
    let now = plan.start;
    const run = createRun(context, { id: plan.id, clock: () => now });
    const port = (async (method, argument) =>
      write(method, (method === 'write' && !plan.isLive ? { ...argument, now } : argument) as never)) as LedgerPort;
    const source = plan.parent || plan.agent === 'task' ? 'task' : 'proxy';
    const identity = { id: run.id, parent: plan.parent, source, cwd: plan.project, startedAt: now } as const;
    const recorder = new LedgerRecorder(run, identity, port);
    run.watch(recorder);
    run.start();
    const levers = plan.model ? (['meter'] as const) : (['meter', 'follow', 'switch', 'nudge'] as const);
    const visibility = { usage: 'request', steps: true, runningTools: true } as const;
    run.record({ type: 'session', bridge: plan.agent, levers, visibility, interactive: false });
    const say = (event: AgentEvent) => run.report(event)?.decision;
    say({ type: 'hello', billing: 'key', ...(plan.model ? {} : OFFERS) });
    say({ type: 'goal', text: plan.goal });
    if (plan.rungs === 0) {
      run.record({ type: 'experience', offers: [{ id: 'e41f07', confidence: 0.95 }] });
    }

    for (let tried = 1; plan.rungs !== undefined && tried <= Math.max(1, plan.rungs); tried += 1) {
      say({ type: 'decide', id: tried, point: tried === 1 ? 'start' : 'step' });
      say({ type: 'receipt', decision: tried, status: 'applied' });
      say({ type: 'outcome', ok: tried >= plan.rungs });
    }

    for (let step = 0, prompt = 0, last = ''; step < plan.steps; step += 1) {
      const needs = step > 0 && random() < 0.35 ? pick(['grep', 'grep', 'browser']) : undefined;
      const model = plan.model ?? say({ type: 'decide', needs })?.resource;
      now += between(3000, 16_000);
      if (model === 'grep' || model === 'browser') {
        say({ type: 'tool', id: step, name: model, input: model === 'grep' ? `retry_${step}` : `/orders/${step}` });
        say({ type: 'tool_result', id: step, ok: true, output: `${between(2, 30)} matches` });
        continue;
      }
      if (!model?.includes('-')) continue;
      const added = step === 0 ? 24_000 : between(1500, 9000);
      const isCold = step > 3 && random() < 0.025;
      if (isCold) now += 7 * MINUTE;
      const cached = isCold || model !== last ? 0 : prompt;
      last = model;
      prompt += added;
      say({
        type: 'usage',
        model,
        input: 40,
        cache_read: cached,
        cache_write: prompt - cached,
        output: between(200, 1900),
      });
      const isStuck = plan.loops && step > plan.steps / 2;
      const [name, kind, input, output] = isStuck ? RED_TEST : CALLS[step % CALLS.length];
      say({ type: 'tool', id: step, name, kind, input: isStuck ? input : input.replace('#', String(step)) });
      say({ type: 'tool_result', id: step, ok: !isStuck, output });
      if (!plan.model && random() < 0.07) say({ type: 'outcome', ok: false, detail: '2 tests still fail' });
    }
    if (plan.isLive) {
      await recorder.paused();
      return { summary: run.summary(), now };
    }
    if (plan.steps > 0) say({ type: 'message', text: plan.loops ? 'The test still fails.' : 'Done; the tests pass.' });
    say({ type: 'end', ok: !plan.loops });
    const summary = await run.finish({ exitCode: plan.loops ? 1 : 0, failed: plan.loops });
    if (summary.warnings) throw new Error(summary.warnings.join());
    return { summary, now };
  }

  async function task(base: Pick<Plan, 'start' | 'project' | 'goal'>, rungs: number) {
    const id = randomUUID();
    const attempts: Partial<AttemptRecord>[] = [];
    let now = base.start;
    for (const model of LADDER.slice(0, rungs)) {
      const played = await play({ ...base, start: now, agent: 'claude', model, steps: between(9, 16), parent: id });
      const verdict = attempts.length === rungs - 1 ? 'PASS' : 'FAIL';
      const check = { verifier: 'command', command: 'npm test', verdict } as const;
      attempts.push({
        run: played.summary.run,
        rung: model.split('-')[1],
        model,
        verdict,
        started_at: now,
        ended_at: played.now,
        usd: played.summary.cost.usd,
        changed_files: 1,
        changed_lines: verdict === 'PASS' ? 7 : 2,
        diff: DIFFS[verdict],
        evidence: [
          verdict === 'PASS' ? { ...check, detail: 'exited 0' } : { ...check, detail: 'exited 1', output: RED_TEST[3] },
        ],
      });
      now = played.now;
    }
    if (rungs === 0) attempts.push({ kind: 'reuse', run: null, rung: null, verdict: 'PASS', usd: 0, diff: DIFFS.PASS });
    await play({ ...base, id, agent: 'task', steps: 0, rungs });
    db.prepare('UPDATE runs SET ended_at = ? WHERE id = ?').run(now + 4000, id);
    const usd = attempts.reduce((sum, attempt) => sum + (attempt.usd ?? 0), 0);
    const top_rung_usd = rungs === LADDER.length ? (attempts.at(-1)?.usd ?? 0) : 1.1 + random() * 0.5;
    const dollars = { usd, top_rung_usd, overhead_usd: 0.012, saved_usd: top_rung_usd - usd - 0.012 };
    const { project, goal, start: started_at } = base;
    const about = { id, project, goal, started_at, ended_at: now, ladder: ['haiku', 'sonnet', 'opus'] };
    writeTask(
      db,
      taskRecord({ ...about, ...dollars, experience: rungs === 0 ? 'hit' : 'miss' }),
      attemptRecords(id, ...attempts),
    );
    return id;
  }

  const job = (start: number) => {
    const [project, goals] = pick(PROJECTS);
    return { start, project, goal: pick(goals) };
  };
  for (let back = days - 1; back >= 0; back -= 1) {
    const end = Date.now() - back * DAY - 60 * MINUTE;
    const count = [0, 6].includes(new Date(end).getDay()) ? between(1, 3) : between(8, 13);
    for (let index = count; index > 0; index -= 1) {
      const base = job(end - index * 35 * MINUTE);
      const [agent, model] = pick([
        ['claude', LADDER[1]],
        ['claude', LADDER[2]],
        ['codex', 'gpt-5'],
        ['gemini', 'gemini-2.5-pro'],
        ['native', undefined],
      ]);
      if (index % 5 < 2) await task(base, pick([0, 0, 1, 1, 1, 1, 2, 2, 3]));
      else
        await play({
          ...base,
          agent: agent as string,
          model,
          steps: between(12, 28),
          loops: !!model && random() < 0.12,
        });
    }
  }
  const ago = (minutes: number) => job(Date.now() - minutes * MINUTE);
  const looped = await play({ ...ago(50), agent: 'claude', model: LADDER[1], steps: 16, loops: true });
  const escalated = await task({ ...ago(35), project: PROJECTS[0][0], goal: PROJECTS[0][1][0] }, 2);
  await play({ ...ago(5), agent: 'claude', model: LADDER[1], steps: 21, isLive: true });
  const routed = await play({ ...ago(3), agent: 'native', steps: 14, isLive: true });
  write('close', undefined);
  db.close();
  return { looped: looped.summary.run, escalated, routed: routed.summary.run };
}
