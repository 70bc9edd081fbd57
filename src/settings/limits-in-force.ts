import { dirname, join } from 'node:path';
import { LIMIT_NAMES } from '../../protocol/limit-names.js';
import type { LimitName } from '../../protocol/summary.js';
import { isDollarCap } from '../controller/limits.js';
import { plainLine } from '../system/text/plain-text.js';
import { formatLimitValue, formatZonedTime } from '../system/text/units.js';
import { currentLifts, type Lifts } from './lifts.js';
import { SETTINGS_FILE } from './load.js';
import { folderOf, type LoadedSettings } from './loaded.js';

/** A limit from the settings that holds in the current folder. */
export interface LimitInForce {
  name: LimitName;
  limit: number;
  /** `project` holds only for what is started under the folder of its file, and `user` everywhere. */
  scope: 'user' | 'project';
  file: string;
  /** The user's own limit, which holds in other projects. */
  elsewhere: number | null;
  /** Whether installed hooks hold it too, when it is not lifted. */
  in_sessions: boolean;
  lifted_until: number | null;
}

export function limitsInForce(loaded: LoadedSettings): LimitInForce[] {
  const { settings, home, user } = loaded;
  const lifts = currentLifts(home);
  return LIMIT_NAMES.flatMap((name): LimitInForce[] => {
    const limit = settings.limits[name];
    if (limit === undefined) return [];
    const folder = folderOf(loaded, `limits.${name}`);
    return [
      {
        name,
        limit,
        scope: folder === home ? 'user' : 'project',
        file: join(folder, SETTINGS_FILE),
        elsewhere: user?.parsed.limits[name] ?? null,
        in_sessions: name !== 'max_idle' && !settings.hooks.ignore_limits.includes(name),
        lifted_until: lifts[name] ?? null,
      },
    ];
  });
}

/** What the commands that set aac up, and `aac status`, tell a person: each limit, where it holds, and any lift. */
export function limitsText(loaded: LoadedSettings): string {
  const limits = limitsInForce(loaded);
  const own = join(loaded.home, SETTINGS_FILE);
  const lines = [
    limits.length > 0 ? 'Limits here:' : `No limit is set. One under \`limits:\` in ${own} holds in all projects.`,
    ...limits.map((limit) => `  ${describeLimit(limit, loaded)}`),
    ...(limits.some(isLoneDailyCap) ? [`To cap the day in all projects, set limits.max_daily_cost in ${own}.`] : []),
    ...liftLines(currentLifts(loaded.home)),
  ];
  return lines.map(plainLine).join('\n');
}

export function describeLimit(limit: LimitInForce, { settings }: LoadedSettings): string {
  const { name, scope, file, elsewhere, in_sessions } = limit;
  const { apply_to } = settings.limits;
  const others = `other projects have ${elsewhere === null ? 'no such limit' : formatLimitValue(name, elsewhere)}`;
  const remarks = [
    scope === 'user' ? `all projects (${file})` : `only this project, ${dirname(file)}; ${others}`,
    scope === 'project' && name === 'max_daily_cost' && 'what they spend counts towards it',
    isDollarCap(name) && apply_to !== 'all' && `only when billed by ${apply_to}`,
    !in_sessions && 'not in sessions that report through hooks',
  ];
  return `${name} ${formatLimitValue(name, limit.limit)}: ${remarks.filter(Boolean).join('; ')}`;
}

/** It reads like a cap on the whole day, and stops nothing in any other project. */
export function isLoneDailyCap({ name, scope, elsewhere }: LimitInForce): boolean {
  return name === 'max_daily_cost' && scope === 'project' && elsewhere === null;
}

export function liftLines(lifts: Lifts): string[] {
  return [...new Set(Object.values(lifts))].map((until) => {
    const names = LIMIT_NAMES.filter((name) => lifts[name] === until);
    const which = names.length === LIMIT_NAMES.length ? 'every limit' : names.join(', ');
    return `Lifted until ${formatZonedTime(until)}: ${which} (by \`aac lift\`, for sessions that report through hooks)`;
  });
}
