import { existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { LoadedSettings } from '../../settings/loaded.js';
import { startInBackground } from '../../system/processes/background.js';
import { messageOf } from '../../system/setup-error.js';

const HOUR_MS = 3_600_000;

/**
 * With a retention setting, starts `aac prune` at most once an hour, in a process of its own so that no agent waits
 * for it. This is the boundary at which retention fails open.
 */
export function pruneWhenDue({ home, settings }: LoadedSettings, warn: (message: string) => void): void {
  const { max_age, max_size } = settings.retention;
  if ((max_age ?? max_size) === undefined || !existsSync(home)) return;
  const fail = (error: unknown): void => warn(`the store was not pruned: ${messageOf(error)}`);
  try {
    const stamp = join(home, 'pruned');
    if (Math.abs(Date.now() - (statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0)) < HOUR_MS) return;
    writeFileSync(stamp, '', { mode: 0o600 });
    const age = max_age === undefined ? [] : ['--max-age', `${max_age}ms`];
    const size = max_size === undefined ? [] : ['--max-size', String(max_size)];
    startInBackground({
      command: ['dist/aac.cjs', 'prune', ...age, ...size],
      cwd: home,
      env: { AAC_HOME: home },
    }).catch(fail);
  } catch (error) {
    fail(error);
  }
}
