import { limitsInForce, limitsText } from '../../../settings/limits-in-force.js';
import type { LoadedSettings } from '../../../settings/loaded.js';
import { CONSENT_OPTIONS, type Consent, reviewAndApply } from '../../../setup/changes/consent.js';
import { makePlan } from '../../../setup/changes/plan.js';
import type { InstallTarget } from '../../../setup/install/install-target.js';
import type { HarnessPlan } from '../../../setup/install/plan-install.js';
import { EXIT_SETUP } from '../../../system/setup-error.js';
import { plainLine } from '../../../system/text/plain-text.js';
import { note, print, printJson } from '../../output.js';
import { scopeOptions } from '../../scope.js';

export const INSTALL_OPTIONS = {
  ...scopeOptions('user', 'All your projects, or only this folder'),
  ...CONSENT_OPTIONS,
} as const;

/** Makes one plan of several harnesses' changes. A harness that had to be left alone does not hold up the others. */
export async function reviewHarnesses(
  target: InstallTarget,
  plans: readonly HarnessPlan[],
  flags: Consent,
  done: string,
  /** The settings whose limits the hooks will hold. */
  loaded?: LoadedSettings,
): Promise<number> {
  const report = await reviewAndApply(
    target.data,
    makePlan(
      target.owner,
      plans.flatMap(({ changes }) => changes),
    ),
    flags,
  );
  const harnesses = plans.map(({ harness, notes, obstacle, error }) => ({ harness, notes, obstacle, error }));
  if (flags.json) printJson({ ...report, scope: target.scope, harnesses, limits: loaded && limitsInForce(loaded) });
  else if (report.status !== 'declined') {
    for (const { harness, notes, obstacle, error } of harnesses) {
      const result = report.status === 'planned' || error ? [] : [done];
      const remarks = [...result, ...(obstacle ? [`Its hooks do not run yet: ${obstacle}.`] : []), ...notes];
      if (remarks.length > 0) print(plainLine(`${harness}: ${remarks.join(' ')}`));
    }
    if (loaded) print(limitsText(loaded));
    if (loaded && target.scope === 'project')
      print('These hooks hold them only for sessions that start in this folder.');
  }
  for (const { harness, error } of plans) if (error) note(plainLine(`${harness}: ${error}`));
  return plans.some(({ error }) => error) ? EXIT_SETUP : 0;
}
