import type { Evidence } from '../../../store/task-records/records.js';
import { preview } from '../../../supervisor/loop/digest.js';
import { SetupError } from '../../../system/setup-error.js';
import type { Budget } from '../../budget.js';
import { branchName } from '../../deliver.js';
import type { TaskSummary } from '../../results/task-summary.js';
import { decisive } from '../../verifiers/checks.js';
import { runCommand, verifyCommands } from '../../verifiers/command.js';
import { changedFiles, treeOf } from '../../workspaces/changes.js';
import type { Site } from '../../workspaces/site.js';
import { approvalText, requestApproval } from '../approvals.js';
import { nameOf, type Stage } from '../batch.js';
import type { Engine } from '../engine.js';
import type { Handover } from '../stage-record.js';
import { plainSummary } from './plain-summary.js';

const SHOWN_OUTPUT = 400;
const CUT_OFF = 'It was started before and did not come to its end, so it may have done some or all of its work.';

/** A `run` stage: a command in a worktree, whose changes to the files are its result. */
export function runCommandStage(engine: Engine, stage: Stage, start: Handover): Promise<Handover | undefined> {
  const work = async (budget: Budget): Promise<TaskSummary> => {
    const summary = await engine
      .atSite(
        stage,
        start,
        async (site) => (await withoutConsent(engine, stage, site)) ?? execute(engine, stage, start, site, budget),
      )
      .catch((error) => {
        if (error instanceof SetupError) return plainSummary(stage, { result: 'blocked', detail: error.message });
        throw error;
      });
    return engine.conclude(stage, summary);
  };
  return engine.perform(stage, work, () => true);
}

/** A command may act on the world, so one that was cut off needs consent to run again. */
async function withoutConsent(engine: Engine, stage: Stage, site: Site): Promise<TaskSummary | undefined> {
  const record = engine.recordOf(stage);
  const { starts = 0 } = record;
  if (!stage.approve && starts === 0) return undefined;
  const shown = `$ ${stage.spec.goal}${starts > 0 ? `\n\n${CUT_OFF}` : ''}`;
  const approval = requestApproval(record, {
    shown,
    files: await treeOf(site.git, site.base.commit),
    turn: starts + 1,
  });
  engine.saveRecord(stage);
  if (approval.decision === 'approved') return undefined;
  return approval.decision === 'rejected'
    ? plainSummary(stage, { result: 'failed', detail: `it was not run, but ${approvalText(approval)}` })
    : plainSummary(stage, {
        result: 'waiting',
        detail: starts > 0 ? 'it was cut off, and is not repeated unasked' : undefined,
      });
}

async function execute(
  engine: Engine,
  stage: Stage,
  start: Handover,
  site: Site,
  budget: Budget,
): Promise<TaskSummary> {
  const { spec } = stage;
  const { checks, goal: line } = spec;
  const signal = engine.around.interrupted;
  const workspace = await site.open('1', start.commit);
  if (signal.aborted) return plainSummary(stage, { result: 'interrupted' });
  engine.saveRecord(stage, { starts: (engine.recordOf(stage).starts ?? 0) + 1 });
  const timeoutMs = Math.min(checks.timeoutMs, budget.remaining().max_time ?? checks.timeoutMs);
  const ran = await runCommand(workspace, { line, answer: start.answer, timeoutMs, signal });
  const commit = await workspace.snapshot(preview(line));
  const changes = await changedFiles(site.git, start.commit, commit);
  const isChecked = ran.verdict === 'PASS' && checks.commands.length > 0;
  const checked = isChecked && (await verifyCommands({ site, checks, signal }, { commit, changes, answer: undefined }));
  const found = (checked && decisive(checked.evidence)) || ran;

  const result = signal.aborted && found.verdict !== 'PASS' ? 'interrupted' : resultOf(found);
  const hasWork = result === 'passed' ? commit !== engine.batch.base.commit : changes.length > 0;
  const { tip, ...kept } = hasWork ? await site.keep(commit, branchName(spec, result)) : { tip: undefined };
  const name = nameOf(stage);
  if (result === 'passed') {
    const commands = isChecked ? checks.commands : start.commands;
    const notes = ran.output ? [`The stage "${name}" ran \`${ran.command}\`, whose output ends:\n${ran.output}`] : [];
    const handover = { name, commit, tips: tip ? [tip] : start.tips, commands, protect: start.protect, notes };
    engine.saveRecord(stage, { handover });
  }
  engine.say(stage, found.detail);
  const output = found.output ? `: ${found.output.slice(-SHOWN_OUTPUT)}` : '';
  return plainSummary(stage, {
    ...{ result, exit_code: ran.exit_code ?? null, duration_ms: ran.duration_ms ?? 0 },
    detail: result === 'passed' ? undefined : found.detail + output,
    changed_files: changes.map(({ path }) => path),
    output: ran.output,
    ...kept,
  });
}

/** A command that is not found has done nothing, and will not be found next time. */
function resultOf({ verdict, detail }: Omit<Evidence, 'verifier'>): 'passed' | 'failed' | 'inconclusive' {
  if (verdict === 'PASS') return 'passed';
  return verdict === 'FAIL' || /could not run \(exit \d+\)$/.test(detail) ? 'failed' : 'inconclusive';
}
