import type { Bridge, Environment } from '../../../protocol/bridge.js';
import type { Addition } from '../../../protocol/install.js';
import type { TunedValues } from '../../../protocol/tuning.js';
import { messageOf } from '../../system/setup-error.js';
import { draftFile, nameOf, noteOf } from './draft.js';
import { type InstallTarget, installTargetOf } from './install-target.js';
import { type HarnessPlan, recordsOf } from './plan-install.js';

/** Tuning has a record of its own, so that it and `aac install` are taken back apart. */
export function tuningTargetOf(cwd: string, env: Environment): InstallTarget {
  return { ...installTargetOf('user', cwd, env), owner: 'tune:user' };
}

/** The change that puts the values in a harness's file. What was tuned earlier stays. It writes nothing and never rejects. */
export async function planTuning(target: InstallTarget, bridge: Bridge, values: TunedValues): Promise<HarnessPlan> {
  const plan: HarnessPlan = { harness: bridge.name, changes: [], missing: [], notes: [] };
  try {
    const tuner = await bridge.tuner?.();
    if (tuner === undefined) return plan;
    const { path: file, format } = tuner.file(target);
    const additions = tuner
      .translate(values, target)
      .map((setting): Addition => ({ file, purpose: 'tuning', format, mode: 'replace', ...setting }));
    const record = recordsOf(target, bridge.name).find(({ path }) => path === file);
    const earlier = (record ? noteOf(record).made : []).filter((made) => !additions.map(nameOf).includes(nameOf(made)));
    // An earlier value that the user has since changed is theirs now.
    const changed = draftFile(bridge.name, file, earlier, record).added;
    const wanted = [...earlier.filter((made) => !changed.includes(made)), ...additions];
    return { ...plan, changes: [draftFile(bridge.name, file, wanted, record).change] };
  } catch (error) {
    return { ...plan, error: messageOf(error) };
  }
}
