import { HARNESS_BRIDGES } from '../../bridges/index.js';
import { mappedBridge } from '../../bridges/mapped/index.js';
import { native } from '../../bridges/native/index.js';
import type { Bridge } from '../../protocol/bridge.js';
import { installedNames } from '../settings/adapters/folder.js';
import type { LoadedSettings } from '../settings/loaded.js';
import { SetupError } from '../system/setup-error.js';

export const SHIPPED_BRIDGES: readonly Bridge[] = [native, ...HARNESS_BRIDGES];

/** Every bridge, in the order of detection. A user's own mapping or adapter wins over a guess of ours. */
export async function availableBridges({ settings, home }: LoadedSettings): Promise<Bridge[]> {
  const mapped = Object.entries(settings.streams).map(([name, mapping]) => mappedBridge(name, mapping));
  const { working, broken } =
    installedNames(home).length === 0
      ? { working: [], broken: [] }
      : await (await import('../settings/adapters/as-bridge.js')).adapterBridges(home);
  return [native, ...mapped, ...working, ...HARNESS_BRIDGES, ...broken];
}

export function bridgeNamed(bridges: readonly Bridge[], name: string): Bridge {
  const bridge = bridges.find((known) => known.name === name);
  if (bridge) return bridge;
  throw new SetupError(`there is no bridge "${name}"; use one of ${bridges.map((known) => known.name).join(', ')}`);
}
