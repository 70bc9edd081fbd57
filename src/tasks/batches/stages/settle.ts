import { nameOf, type Stage } from '../batch.js';
import type { Engine } from '../engine.js';
import { walkGraph } from '../graph.js';
import type { Handover } from '../stage-record.js';
import { runCommandStage } from './command.js';
import { joinResults } from './join.js';
import { runRounds } from './rounds.js';
import { runSplit } from './split.js';
import { runTaskStage } from './task.js';

/** Takes each stage as far as it can go, and gives the results of those that passed. `root` is what all build on. */
export function settleStages(engine: Engine, stages: readonly Stage[], root: Handover): Promise<Map<string, Handover>> {
  const names = new Set(stages.map(nameOf));
  const nodes = stages.map((stage) => ({
    stage,
    name: nameOf(stage),
    needs: stage.needs?.filter((name) => names.has(name)),
  }));
  return walkGraph(nodes, async ({ stage }, needs: Handover[]) => {
    if (engine.isOver(stage)) return engine.handoverOf(stage);
    const start = needs.length === 0 ? root : await startOf(engine, stage, needs, root);
    if (start === undefined) return undefined;
    if (stage.isCommand) return runCommandStage(engine, stage, start);
    if (stage.rounds) return runRounds(engine, stage, start);
    if (stage.split) return runSplit(engine, stage, start, (parts, from) => settleStages(engine, parts, from));
    return runTaskStage(engine, stage, start);
  });
}

async function startOf(engine: Engine, stage: Stage, needs: Handover[], root: Handover): Promise<Handover | undefined> {
  const known = engine.recordOf(stage).start;
  if (known) return known;
  const { merged, merges } = await joinResults(engine, needs, stage.added?.partOf);
  if (merges.length > 0) stage.merges = merges;
  const start = merged && { ...merged, notes: [...root.notes, ...merged.notes] };
  if (needs.length > 1) engine.saveRecord(stage, { start });
  return start;
}
