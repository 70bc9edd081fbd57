import type { Bridge } from '../../../../protocol/bridge.js';
import type { Harness } from '../../../history/tuning/advise.js';
import { appliedTunings, recordApply, recordUndo } from '../../../history/tuning/records.js';
import type { TuningReport } from '../../../history/tuning/types.js';
import { bridgeNamed } from '../../../runs/bridges.js';
import { type ChangeReport, type Consent, reviewAndApply } from '../../../setup/changes/consent.js';
import { makePlan } from '../../../setup/changes/plan.js';
import type { InstallTarget } from '../../../setup/install/install-target.js';
import { type HarnessPlan, installedHarnesses, planUninstall } from '../../../setup/install/plan-install.js';
import { planTuning, tuningTargetOf } from '../../../setup/install/plan-tuning.js';
import type { Database } from '../../../store/database.js';
import { EXIT_SETUP } from '../../../system/setup-error.js';
import { plainLine } from '../../../system/text/plain-text.js';
import { note, print, printJson, say } from '../../output.js';

/** Writes what is proposed into each harness's file, and notes what it replaced so that the saving can be checked. */
export async function applyTuning(
  db: Database,
  report: TuningReport,
  { bridges, harnesses }: { bridges: readonly Bridge[]; harnesses: readonly Harness[] },
  consent: Consent,
): Promise<number> {
  const target = tuningTargetOf(process.cwd(), process.env);
  const proposed = report.harnesses.filter(({ reason, by_hand }) => reason === undefined && !by_hand);
  const plans = await Promise.all(
    proposed.map((advice) => planTuning(target, bridgeNamed(bridges, advice.harness), advice)),
  );
  if (!consent.json) print('');
  const changed = await review(target, plans, consent);
  const applied = changed.status === 'applied' ? proposed.filter((_, index) => !plans[index]?.error) : [];
  for (const { harness, settings, replaces: before } of applied) {
    const { compaction = {} } = harnesses.find(({ name }) => name === harness) ?? {};
    recordApply(db, { harness, applied_at: Date.now(), settings, before, compaction });
  }
  if (consent.json) printJson({ ...report, ...changed });
  else if (applied.length > 0) {
    say('New sessions use these settings. `aac tune` shows what they save, and `aac tune --undo` takes them back.');
  }
  return exitCodeOf(plans);
}

export async function undoTuning(
  db: Database,
  isChosen: (harness: string) => boolean,
  consent: Consent,
): Promise<number> {
  const target = tuningTargetOf(process.cwd(), process.env);
  const plans = installedHarnesses(target)
    .filter(isChosen)
    .map((harness) => planUninstall(target, harness));
  const changed = await review(target, plans, consent);
  const left = installedHarnesses(target);
  for (const { harness } of appliedTunings(db)) {
    if (!consent.dryRun && isChosen(harness) && !left.includes(harness)) recordUndo(db, harness, Date.now());
  }
  if (consent.json) printJson(changed);
  return exitCodeOf(plans);
}

/** A harness whose file must be left alone does not hold up the others. */
function review(target: InstallTarget, plans: readonly HarnessPlan[], consent: Consent): Promise<ChangeReport> {
  for (const { harness, error } of plans) if (error) note(plainLine(`${harness}: ${error}`));
  return reviewAndApply(
    target.data,
    makePlan(
      target.owner,
      plans.flatMap(({ changes }) => changes),
    ),
    consent,
  );
}

function exitCodeOf(plans: readonly HarnessPlan[]): number {
  return plans.some(({ error }) => error) ? EXIT_SETUP : 0;
}
