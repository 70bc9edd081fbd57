import { preview } from '../../../supervisor/loop/digest.js';
import { plural } from '../../../system/text/units.js';
import type { TaskSummary } from '../../results/task-summary.js';
import { verdictOf } from '../../verifiers/checks.js';
import { runCommands } from '../../verifiers/command.js';
import { measure } from '../../verifiers/measure.js';
import { nameOf, type Stage } from '../batch.js';
import type { Engine } from '../engine.js';
import type { Handover } from '../stage-record.js';
import { partOf } from './added-stage.js';
import { plainSummary } from './plain-summary.js';
import { runTaskStage } from './task.js';

const QUOTED_WORDS = 600;

/** Each round tries one idea on the best files so far. The best of all is then judged as the stage's own work. */
export async function runRounds(engine: Engine, stage: Stage, start: Handover): Promise<Handover | undefined> {
  const { count = 0, maximize = false } = stage.rounds ?? {};
  const baseline = await baselineOf(engine, stage, start);
  if (baseline === undefined) return undefined;
  let [best, toBeat, needs] = [start, baseline, stage.needs];
  const tried: string[] = [];
  for (let number = 1; number <= count; number += 1) {
    const round = engine.add(partOf(stage, String(number), needs));
    const task = [
      `This is round ${number} of ${count}. Propose one idea that has not been tried, make that change, and name the idea in your last message.`,
      `\`${stage.spec.checks.measure}\` measures the result, and ${maximize ? 'higher' : 'lower'} is better. Do not change how it measures.`,
      ...(toBeat === null ? [] : [`Your files are the best so far, and measure ${toBeat}.`]),
    ];
    const result = await runTaskStage(engine, round, { ...best, notes: [...start.notes, task.join(' '), ...tried] });
    const summary = engine.progress.summaries.get(round.id);
    if (summary === undefined || !engine.isOver(round)) return undefined;
    const value = summary.measured;
    const isBetter = value !== undefined && (toBeat === null || (maximize ? value > toBeat : value < toBeat));
    if (result && isBetter) [best, toBeat, needs] = [result, value, [nameOf(round)]];
    tried.push(accountOf(number, summary, isBetter));
  }
  if (best === start) {
    const bar = baseline === null ? 'passed the check' : `passed the check and beat ${baseline}`;
    engine.conclude(
      stage,
      plainSummary(stage, { result: 'failed', detail: `none of ${plural(count, 'round')} ${bar}` }),
    );
    return undefined;
  }
  engine.say(
    stage,
    `the best is ${best.name}, which measures ${toBeat}${baseline === null ? '' : `, from ${baseline}`}`,
  );
  return runTaskStage(engine, stage, start, { commit: best.commit, isWhole: true });
}

/** Measures the first files. A command that cannot do so ends the stage before anything is spent. */
async function baselineOf(engine: Engine, stage: Stage, start: Handover): Promise<number | null | undefined> {
  const record = engine.recordOf(stage);
  const { interrupted: signal } = engine.around;
  if (record.baseline !== undefined || signal.aborted) return record.baseline;
  const { checks } = stage.spec;
  const [isGreen, found] = await engine.inTurn(() =>
    engine.atSite(stage, start, async (site) => {
      const bench = { site, checks, signal };
      const { evidence } = await runCommands(bench, { commit: start.commit, changes: [], answer: undefined });
      return [verdictOf(evidence) === 'PASS', await measure(bench, checks.measure ?? '', start.commit)] as const;
    }),
  );
  if (signal.aborted) return undefined;
  if (found.verdict === 'INCONCLUSIVE' || (isGreen && found.value === undefined)) {
    const detail = `the files cannot be measured, so nothing was spent: ${found.detail}. ${preview(found.output ?? '')}`;
    engine.conclude(stage, plainSummary(stage, { result: 'blocked', detail }));
    return undefined;
  }
  engine.saveRecord(stage, { baseline: isGreen ? found.value : null });
  return record.baseline;
}

function accountOf(number: number, { measured, last_words = '', changed_files }: TaskSummary, isKept: boolean): string {
  const outcome = measured === undefined ? 'did not pass the check' : `measured ${measured}`;
  const files = changed_files.length > 0 ? ` It changed ${preview(changed_files.join(', '))}.` : '';
  return `Round ${number} ${outcome}, and was ${isKept ? 'kept' : 'dropped'}.${files} It said: ${preview(last_words, QUOTED_WORDS)}`;
}
