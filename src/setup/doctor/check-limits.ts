import { join } from 'node:path';
import { currentLifts } from '../../settings/lifts.js';
import { describeLimit, isLoneDailyCap, liftLines, limitsInForce } from '../../settings/limits-in-force.js';
import { SETTINGS_FILE } from '../../settings/load.js';
import type { LoadedSettings } from '../../settings/loaded.js';
import { editCommand } from './check-settings.js';
import { advice, type Finding, ok } from './finding.js';

export function checkLimits(loaded: LoadedSettings): Finding[] {
  const limits = limitsInForce(loaded).map((limit) => {
    const detail = describeLimit(limit, loaded);
    const remedy = `for all projects, set it in your own file: ${editCommand(join(loaded.home, SETTINGS_FILE))}`;
    return isLoneDailyCap(limit) ? advice('limits', detail, remedy) : ok('limits', detail);
  });
  const lifts = liftLines(currentLifts(loaded.home)).map((line) => advice('lift', line, 'aac lift --end'));
  return [...(limits.length > 0 ? limits : [ok('limits', 'none is set')]), ...lifts];
}
