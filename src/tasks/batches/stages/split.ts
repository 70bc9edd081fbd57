import { preview } from '../../../supervisor/loop/digest.js';
import { redact } from '../../../system/redaction/redact.js';
import { SetupError } from '../../../system/setup-error.js';
import { paragraphs } from '../../attempts/prompts.js';
import { decisive } from '../../verifiers/checks.js';
import { nameOf, type Stage } from '../batch.js';
import type { Engine } from '../engine.js';
import { type BatchRow, isSettled } from '../rows.js';
import type { Handover } from '../stage-record.js';
import { partOf } from './added-stage.js';
import { joinResults } from './join.js';
import { plainSummary } from './plain-summary.js';
import { proposalRules, readProposal } from './proposal.js';
import { runTaskStage } from './task.js';

/** The first, and one more for what it left unfinished. */
const PLANS = 2;

type Settle = (stages: Stage[], root: Handover) => Promise<Map<string, Handover>>;

/** The top rung proposes stages for a goal. Their merged work is then judged as the stage's own. */
export async function runSplit(
  engine: Engine,
  stage: Stage,
  start: Handover,
  settle: Settle,
): Promise<Handover | undefined> {
  let done = start;
  let rows: BatchRow[] = [];
  const finish = (isWhole: boolean): Promise<Handover | undefined> =>
    runTaskStage(engine, stage, start, done.commit === start.commit ? undefined : { commit: done.commit, isWhole });
  for (let number = 1; number <= PLANS; number += 1) {
    const planner = engine.add(plannerOf(stage, number, rows));
    const plan = await runTaskStage(engine, planner, { ...done, notes: start.notes });
    if (!engine.isOver(planner)) return undefined;
    const parts = adopt(engine, stage, planner, number, plan?.answer ?? '');
    if (parts === undefined) return finish(false);

    const passed = await settle(parts, { ...done, notes: start.notes });
    const names = new Set(parts.map(nameOf));
    rows = engine.rows().filter(({ name }) => names.has(name));
    if (!rows.every(isSettled)) return undefined;
    const { merged, merges } = await joinResults(engine, [...passed.values()], nameOf(stage));
    if (merged === undefined && passed.size > 0) {
      const isStuck = engine.rows().some(({ name, state }) => name === merges.at(-1) && state === 'failed');
      return isStuck ? fail(engine, stage, 'the work of its stages could not be merged') : undefined;
    }
    done = merged ?? done;
    if (passed.size === parts.length) return finish(true);
  }
  return fail(engine, stage, 'a stage of its second plan failed too');
}

function fail(engine: Engine, stage: Stage, detail: string): undefined {
  engine.conclude(stage, plainSummary(stage, { result: 'failed', detail }));
}

function plannerOf(stage: Stage, number: number, earlier: readonly BatchRow[]): Stage {
  const { spec } = stage;
  const briefing = paragraphs([
    spec.briefing,
    earlier.length > 0 &&
      'A first plan did not come to its end. Your files hold the work of the stages that passed. Plan only what is left.',
    earlier.map(accountOf).join('\n'),
    proposalRules(spec),
  ]);
  const checks = { ...spec.checks, commands: [], schema: undefined };
  const goal = `Split this task into stages: ${spec.goal}`;
  const question = {
    ...spec,
    kind: 'question',
    goal,
    briefing,
    checks,
    ladder: spec.ladder.slice(-1),
    bestOf: 1,
  } as const;
  const needs = number === 1 ? stage.needs : earlier.filter(({ state }) => state === 'passed').map(({ name }) => name);
  return partOf(stage, `plan-${number}`, needs, question);
}

function accountOf({ name, goal, state, summary }: BatchRow): string {
  const found = decisive(summary?.attempts.at(-1)?.evidence ?? []);
  const why = state === 'failed' && found ? ` ${found.detail} ${preview(found.output?.slice(-400) ?? '', 400)}` : '';
  return `- ${name} (${goal}): ${state.replace('_', ' ')}.${why}`;
}

/** Keeps the proposal, and adds its stages if it is valid. */
function adopt(engine: Engine, stage: Stage, planner: Stage, number: number, answer: string): Stage[] | undefined {
  const { batch, around } = engine;
  let parts: Stage[] | undefined;
  let problem: string | undefined;
  try {
    parts = readProposal(around.context, stage, planner, number, answer).map((part) => engine.add(part));
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    problem = preview(error.message, 400);
  }
  batch.revisions ??= [];
  if (batch.revisions.some((known) => known.stage === nameOf(stage) && known.number === number)) return parts;
  const stages = parts?.map(nameOf) ?? [];
  batch.revisions.push({ stage: nameOf(stage), number, proposal: redact(answer), problem, stages });
  engine.save();
  engine.say(
    stage,
    parts ? `plan ${number} has the stages ${stages.join(', ')}` : `it goes on as a plain task, because of ${problem}`,
  );
  return parts;
}
