import { HARNESS_BRIDGES } from '../../bridges/index.js';
import { mappedBridge } from '../../bridges/mapped/index.js';
import { native } from '../../bridges/native/index.js';
import type { Bridge } from '../../protocol/bridge.js';
import { SetupError } from '../errors/setup-error.js';
import type { LoadedSettings } from '../settings/load.js';

/** Every bridge, in the order of detection. A user's own mapping wins over a guess of ours. */
export async function availableBridges({ settings }: LoadedSettings): Promise<Bridge[]> {
  const mapped = Object.entries(settings.streams).map(([name, mapping]) => mappedBridge(name, mapping));
  return [native, ...mapped, ...HARNESS_BRIDGES];
}

export function bridgeNamed(bridges: readonly Bridge[], name: string): Bridge {
  const bridge = bridges.find((known) => known.name === name);
  if (bridge) return bridge;
  throw new SetupError(`there is no bridge "${name}"; use one of ${bridges.map((known) => known.name).join(', ')}`);
}
