import { randomUUID } from 'node:crypto';
import { preview } from '../../../supervisor/loop/digest.js';
import { paragraphs } from '../../attempts/prompts.js';
import { taskFolder } from '../../saved/task-folder.js';
import type { TaskSpec } from '../../spec.js';
import { type Checks, decisive, verdictOf } from '../../verifiers/checks.js';
import { verifyCommands } from '../../verifiers/command.js';
import { changedFiles } from '../../workspaces/changes.js';
import { removePath } from '../../workspaces/files/disk.js';
import { mergeCommits } from '../../workspaces/merge.js';
import { Snapshots } from '../../workspaces/snapshots.js';
import { nameOf, type Stage } from '../batch.js';
import type { Engine } from '../engine.js';
import type { Handover } from '../stage-record.js';
import { addedStage } from './added-stage.js';
import { plainSummary } from './plain-summary.js';
import { runTaskStage } from './task.js';

const QUOTED = { stages: 20, characters: 1000 };

export interface Joined {
  /** Absent when a conflict has not been resolved. */
  merged?: Handover;
  /** The stages that were added to resolve one. */
  merges: string[];
}

interface Step extends Joined {
  /** It has the changes of two lines of work, which no check has seen together. */
  isUnchecked?: boolean;
}

/** Stages with the same needs share the merging, and pay for a conflict once. */
const STEPS = new WeakMap<Engine, Map<string, Promise<Step>>>();

/** Merges the results of stages. A conflict, in the text or in the checks, becomes a stage for the ladder. */
export async function joinResults(engine: Engine, results: readonly Handover[], partOf?: string): Promise<Joined> {
  const steps = STEPS.get(engine) ?? new Map<string, Promise<Step>>();
  STEPS.set(engine, steps);
  const once = (key: string, work: () => Promise<Step>): Promise<Step> => {
    steps.set(key, steps.get(key) ?? work());
    return steps.get(key) as Promise<Step>;
  };
  const [first, ...others] = results.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  let step: Step = { merged: first, merges: [] };
  for (const theirs of others) {
    const before = step;
    if (before.merged === undefined) return before;
    const ours = before.merged;
    step = await once(`merge ${ours.name}+${theirs.name}`, () => mergeTwo(engine, before, ours, theirs, partOf));
  }
  const [last, whole] = [step, step.merged];
  if (whole && last.isUnchecked)
    step = await once(`check ${whole.name}`, () => checkMerge(engine, last, whole, partOf));
  const answers = results.flatMap(({ answer }) => answer ?? []);
  const told = { notes: results.flatMap(({ notes }) => notes), answer: answers.join('\n\n') || undefined };
  return { merged: step.merged && { ...step.merged, ...told }, merges: step.merges };
}

async function mergeTwo(
  engine: Engine,
  before: Step,
  ours: Handover,
  theirs: Handover,
  partOf?: string,
): Promise<Step> {
  const { context } = engine.around;
  const snapshots = new Snapshots(engine.batch.base, context.env);
  const { commit, marked, conflicts } = await mergeCommits(
    snapshots,
    ours,
    theirs,
    taskFolder(context.home, engine.batch.id),
  );
  const both = (key: 'tips' | 'commands' | 'protect'): string[] => [...new Set([...ours[key], ...theirs[key]])];
  const name = `${ours.name}+${theirs.name}`;
  const merged = { name, commit, tips: both('tips'), commands: both('commands'), protect: both('protect'), notes: [] };
  if (ours.commit === theirs.commit) return { ...before, merged };
  // A later stage may have outdated the check of one that it builds on.
  if (commit === ours.commit) return { ...before, merged: { ...ours, name } };
  if (commit === theirs.commit) return { merges: before.merges, merged: { ...theirs, name } };
  if (conflicts.length === 0) return { merged, merges: before.merges, isUnchecked: true };
  const problem = `Both changed ${conflicts.join(', ')}. Resolve the conflict: keep what each of them does, and leave no conflict marker. Where a file has no markers, one side deleted it or it is not text.`;
  const stage = mergeStage(engine, merged, problem, partOf, conflicts);
  return mend(engine, before, stage, merged, { commit: marked, isWhole: false });
}

/** Changes that merge as text can still break each other. */
async function checkMerge(engine: Engine, before: Step, merged: Handover, partOf?: string): Promise<Step> {
  const { context, interrupted: signal } = engine.around;
  const known = engine.batch.tasks.find((stage) => nameOf(stage) === merged.name);
  if (known) return mend(engine, before, known, merged);
  if (merged.commands.length === 0) return { merged, merges: before.merges };
  const bench = { ...mergeStage(engine, merged, '', partOf), id: randomUUID() };
  const { evidence } = await engine.inTurn(() =>
    engine.atSite(bench, merged, async (site) => {
      const changes = await changedFiles(site.git, engine.batch.base.commit, merged.commit);
      return verifyCommands(
        { site, checks: bench.spec.checks, signal },
        { commit: merged.commit, changes, answer: undefined },
      );
    }),
  );
  await removePath(taskFolder(context.home, bench.id));
  if (signal.aborted) return { merges: before.merges };
  const { detail = '' } = decisive(evidence) ?? {};
  if (verdictOf(evidence) === 'INCONCLUSIVE') engine.say(bench, `the merge is not checked: ${detail}`);
  if (verdictOf(evidence) !== 'FAIL') return { merged, merges: before.merges };
  const problem = `Each passed alone, but together ${detail}. Make the checks pass, and keep what each of them does.`;
  return mend(engine, before, mergeStage(engine, merged, problem, partOf), merged);
}

async function mend(
  engine: Engine,
  before: Step,
  given: Stage,
  start: Handover,
  draft?: TaskSpec['draft'],
): Promise<Step> {
  const stage = engine.add(given);
  if (stage.spec.ladder.length === 0) {
    const detail = 'the work of these stages conflicts, and there is no agent to mend it; give one with --agent NAME';
    engine.conclude(stage, plainSummary(stage, { result: 'failed', detail }));
  }
  return { merged: await runTaskStage(engine, stage, start, draft), merges: [...before.merges, start.name] };
}

function mergeStage(
  { batch }: Engine,
  merged: Handover,
  problem: string,
  partOf?: string,
  conflicts?: string[],
): Stage {
  const names = merged.name.split('+');
  const sides = batch.tasks.filter((stage) => names.includes(nameOf(stage)));
  const owner = batch.tasks.find((stage) => nameOf(stage) === partOf);
  const specs = [owner?.spec, batch.shared, ...sides.map(({ spec }) => spec)].filter((spec) => spec !== undefined);
  const [usual] = specs as [TaskSpec];
  const ladder = specs.find((spec) => spec.ladder.length > 0)?.ladder ?? [];
  const briefing = paragraphs(
    sides
      .slice(0, QUOTED.stages)
      .map((side) => `The stage "${nameOf(side)}": ${preview(side.spec.goal, QUOTED.characters)}`),
  );
  const commands = merged.commands.length > 0 ? merged.commands : usual.checks.commands;
  const guards = guardsOf([usual, ...sides.map(({ spec }) => spec)].map(({ checks }) => checks));
  const checks = { ...usual.checks, ...guards, commands, conflicts, allowEmpty: conflicts !== undefined, require: [] };
  const loosened = { schema: undefined, maxDiffLines: undefined, measure: undefined };
  const goal = `Merge the work of the stages ${names.join(', ')}\n\n${problem}`;
  const spec = { ...usual, goal, briefing, ladder, checks: { ...checks, ...loosened } };
  return addedStage({ ...spec, kind: 'change', delivery: 'branch' }, merged.name, names, partOf);
}

/** What any of them forbids stays forbidden, and a tool that no side was allowed is not allowed now. */
function guardsOf([usual, ...sides]: readonly Checks[]): Pick<Checks, 'protect' | 'forbiddenTools' | 'tools'> {
  const all = (of: (checks: Checks) => readonly string[] | undefined): string[] => [
    ...new Set([usual ?? [], sides].flat().flatMap((checks) => of(checks) ?? [])),
  ];
  const only = sides.every(({ tools }) => tools?.only) ? all(({ tools }) => tools?.only) : undefined;
  const never = all(({ tools }) => tools?.never);
  return {
    protect: all(({ protect }) => protect),
    forbiddenTools: all(({ forbiddenTools }) => forbiddenTools),
    tools: only || never.length > 0 ? { only, never } : undefined,
  };
}
