import type { Command } from '../../../../protocol/bridge.js';
import { findHarnesses } from '../../../setup/inventory/harnesses.js';
import { forgetFindings } from '../../../store/trial-records/findings.js';
import { triesOf } from '../../../store/trial-records/tries.js';
import { redact } from '../../../system/redaction/redact.js';
import { EXIT_SETUP, SetupError } from '../../../system/setup-error.js';
import { exitCodeOfSignal, onEndingSignal } from '../../../system/signals.js';
import { plainLine } from '../../../system/text/plain-text.js';
import { shortId, stopText } from '../../../system/text/summary-text.js';
import { plural } from '../../../system/text/units.js';
import { Budget } from '../../../tasks/budget.js';
import { editDenial, whyNotToStart } from '../../../tasks/ladder/may-edit.js';
import { answerOf } from '../../../tasks/trials/answer/answer.js';
import { armsOf } from '../../../tasks/trials/arms.js';
import { type Grounds, onGrounds } from '../../../tasks/trials/grounds.js';
import { mineTasks, type Yield } from '../../../tasks/trials/mining/mine.js';
import {
  dropCounts,
  estimateText,
  REASONS,
  tasksText,
  triesText,
  whyNoTask,
  yieldText,
} from '../../../tasks/trials/plan-text.js';
import { type Estimate, estimateTrial, inSeededOrder, trialRecord } from '../../../tasks/trials/plan-trial.js';
import { forgetTries, type Halt, runTrial, type Trial } from '../../../tasks/trials/run-trial.js';
import { contextFrom } from '../../flags.js';
import { note, print, printJson } from '../../output.js';
import { inTerminal } from '../run/terminal.js';
import type { TrialFlags } from './options.js';
import { readRequest, type TrialRequest } from './read-request.js';
import { agrees, checkOutcomesFile, report } from './report.js';

const EXIT_DECLINED = 1;
const INTERRUPTED = 'interrupted; the same command goes on from here';

/** Finds the tasks, and unless it is a dry run tries them. The same command goes on where an earlier one ended. */
export async function start(flags: TrialFlags, args: Command): Promise<number | undefined> {
  const context = await contextFrom({ ...flags, steer: true }, { stored: !flags['dry-run'] });
  const request = readRequest(context, flags, args);
  const { checks, carry, ladder } = request;
  const refusal = flags['dry-run'] ? undefined : await whyNotToStart(context, ladder, note);
  if (refusal !== undefined) throw new SetupError(refusal);
  checkOutcomesFile(flags.outcomes);
  const interruption = new AbortController();
  const { signal } = interruption;
  const stopListening = onEndingSignal((name) => interruption.abort(name));
  const harnesses = [...new Set(ladder.map(({ bridge }) => bridge))];
  try {
    return await onGrounds({ context, checks, carry, harnesses, signal }, (grounds) =>
      conduct(grounds, request, flags),
    );
  } catch (error) {
    if (!signal.aborted) throw error;
    note(INTERRUPTED);
    return exitCodeOfSignal(signal.reason);
  } finally {
    stopListening();
  }
}

async function conduct(grounds: Grounds, request: TrialRequest, flags: TrialFlags): Promise<number | undefined> {
  const { context, db, signal } = grounds;
  const found = await mine(grounds, request, flags);
  const tasks = inSeededOrder(found.tasks, request.seed).slice(0, request.maxTasks);
  const arms = await armsOf(grounds, request.ladder, request.variations, tasks);
  const record = trialRecord(grounds, arms, tasks);
  const estimate = arms.length > 0 ? estimateTrial(grounds, record, arms, flags.again) : undefined;
  const cost = estimate && tasks.length > 0 && estimateText(estimate, context.config.limits.max_cost);
  if (flags['dry-run'] || tasks.length === 0) {
    if (flags.json) printJson(planJson({ ...found, tasks }, estimate));
    else print([tasks.length > 0 && tasksText(tasks), yieldText(found), cost].filter(Boolean).join('\n\n'));
    const denial = await editDenial(context, request.ladder);
    if (denial) note(denial.message);
    if (flags['dry-run']) return undefined;
    note('there is no usable task, so nothing was tried');
    return EXIT_SETUP;
  }

  process.stderr.write(`${flags.quiet ? '' : `${yieldText(found)}\n\n`}${cost}\n\n`);
  const question = `Start ${triesText(estimate?.tries ?? 0)}?`;
  if (estimate?.tries !== 0 && !flags.yes && (await agrees(question, flags)) === false) {
    note('nothing was tried');
    return EXIT_DECLINED;
  }
  const versions = await harnessVersions(grounds, request);
  signal.throwIfAborted();
  if (flags.again) await forgetTries(grounds, record);
  const { halt, exitCode } = await carryOut(grounds, { record, arms, tasks, jobs: request.jobs, versions }, flags);
  const ending = { complete: halt === undefined, stop: halt?.stop, detail: halt?.detail };
  await report(context, answerOf(record, triesOf(db, record)), flags, ending);
  if (halt) note(plainLine(signal.aborted ? INTERRUPTED : haltText(halt)));
  return exitCode;
}

async function mine(grounds: Grounds, { commits, since }: TrialRequest, flags: TrialFlags): Promise<Yield> {
  if (flags.again) forgetFindings(grounds.db, grounds.bench);
  const say = (text: string): unknown => flags.quiet || note(plainLine(text));
  say(
    `looking for tasks in the newest ${plural(commits, 'commit')}, with ${redact(grounds.checks.commands.join('; '))}`,
  );
  let hasExplained = false;
  const found = await mineTasks({
    ...{ ...grounds, prefix: grounds.source.prefix, commits, since },
    examined({ id }, finding, place, total) {
      say(`${place}/${total} ${shortId(id)}: ${finding.reason === undefined ? 'a task' : REASONS[finding.reason]}`);
      // If the check is at fault, the user should learn it now and not after the whole search.
      if (finding.reason && finding.detail && !hasExplained) say(`  ${finding.detail}`);
      hasExplained ||= finding.reason === undefined || finding.detail !== undefined;
    },
  });
  await grounds.lab.clear();
  return found;
}

function planJson(found: Yield, estimate: Estimate | undefined): object {
  return {
    tasks: found.tasks.map(({ commit, parent, goal, time, tests, testFiles }) => ({
      ...{ commit, parent, goal: redact(goal), time },
      ...{ tests, test_files: testFiles },
    })),
    reason: found.tasks.length === 0 ? whyNoTask(found) : undefined,
    dropped: dropCounts(found),
    dropped_commits: found.dropped,
    estimate: estimate ?? null,
  };
}

function carryOut(grounds: Grounds, trial: Trial, flags: TrialFlags): Promise<{ halt?: Halt; exitCode: number }> {
  const { context } = grounds;
  const title = `trial: ${trial.arms.map(({ record }) => record.label).join(', ')}`;
  // In a log, one line for each try says it all.
  const shown = { ...flags, quiet: flags.quiet || !flags.view || !process.stderr.isTTY };
  return inTerminal({ context, budget: new Budget(context.config.limits), flags: shown, title }, async (around) => {
    const halt = await runTrial(around, grounds, trial, (line) => flags.quiet || around.progress.board.note(line));
    return { halt, exitCode: halt?.exitCode ?? 0 };
  });
}

/** By agent. One from the settings may run any program, so only a harness that aac starts by its name is asked. */
async function harnessVersions({ context }: Grounds, { ladder }: TrialRequest): Promise<Trial['versions']> {
  const used = context.bridges.filter(({ name }) => ladder.some((rung) => rung.bridge === name && !rung.command));
  return new Map((await findHarnesses(used, context.env)).map(({ name, version }) => [name, version]));
}

function haltText({ stop, detail }: Halt): string {
  if (stop) return `${stopText(stop)}. The same command goes on from here, once the limit allows it`;
  return `${detail ?? 'some tries have no verdict'}. That counts as no failure, and the same command tries again`;
}
