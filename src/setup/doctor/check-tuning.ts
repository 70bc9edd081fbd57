import { achievedIn } from '../../history/tuning/self-check.js';
import { ineffectiveText, settingsText } from '../../history/tuning/wording.js';
import { priceSources } from '../../runs/context.js';
import type { LoadedSettings } from '../../settings/loaded.js';
import type { Database } from '../../store/database.js';
import { type Finding, ok, problem } from './finding.js';

/** Whether what `aac tune --apply` set shows in the sessions since. */
export function checkTuning({ settings, home }: LoadedSettings, db: Database | undefined): Finding[] {
  const applied = db ? achievedIn(db, {}, priceSources(settings, home)).filter(({ active }) => active) : [];
  return applied.map((achieved) => {
    const { harness } = achieved;
    const fault = ineffectiveText(achieved);
    return fault
      ? problem('tuning', fault, `aac tune --undo ${harness}`)
      : ok('tuning', `${harness}: ${settingsText(achieved.settings)}`);
  });
}
