import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Price } from '../../../protocol/capabilities.js';
import type { ControllerConfig } from '../../controller/config.js';
import type { Settings } from '../../settings/schema.js';

/** The settings as a session keeps them, because reading them takes longer than all the rest of a hook. */
export interface HookSettings {
  /** Of the files that they came from. */
  stamp: string;
  config: ControllerConfig;
  prices: ReadonlyMap<string, Price>;
  /** The defaults, apart from the sections that a hook uses: the others may hold secrets. */
  settings: Settings;
}

/** Changes whenever the settings for a folder may have. */
export function settingsStamp(home: string, cwd: string): string {
  const paths = [join(home, 'aac.yaml'), join(home, 'trusted')];
  for (let folder = cwd, last = ''; folder !== last; last = folder, folder = dirname(folder)) {
    paths.push(join(folder, 'aac.yaml'));
  }
  const stats = paths.map((path) => statSync(path, { throwIfNoEntry: false }));
  return stats.map((stat) => (stat ? `${stat.ino}:${stat.size}:${stat.ctimeMs}` : '')).join();
}
