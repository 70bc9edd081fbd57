import { asObject } from '../../../../protocol/json.js';
import { parseOrExplain } from '../../../settings/explain-issue.js';
import { type Catalog, loadCatalog } from '../../../setup/stack/catalog/catalog.js';
import { readJson } from '../../../setup/stack/documents.js';
import { type Profile, profileSchema } from '../../../setup/stack/schemas.js';
import { SetupError } from '../../../system/setup-error.js';
import { plainLine } from '../../../system/text/plain-text.js';
import { listFlag, textFlag } from '../../flag-values.js';
import { note } from '../../output.js';

const REFUSALS_SHOWN = 10;

export const CATALOG_OPTION = { catalog: textFlag('A folder of skills, or a JSONL index') };

export const PROFILE_OPTIONS = {
  profile: textFlag('A JSON file with the goals and facts about the project'),
  goal: { type: 'string', array: true, requiresArg: true, describe: 'What the skills must cover; repeat it' },
  target: { type: 'string', array: true, requiresArg: true, describe: 'A harness that loads the skills; repeat it' },
  'allow-risk': textFlag('The risks to allow [default: none,safe]'),
  'token-budget': textFlag('The most tokens that the skills may add to a request'),
} as const;

interface ProfileFlags {
  profile?: string;
  goal?: string[];
  target?: string[];
  allowRisk?: string;
  tokenBudget?: string;
}

export async function catalogFrom(flags: { catalog?: string }): Promise<Catalog & { path: string }> {
  const path = flags.catalog ?? (await catalogInSettings());
  if (!path) throw new SetupError('name a catalog with --catalog PATH, or with stack.catalog in aac.yaml');
  const catalog = await loadCatalog(path);
  for (const { id, reason } of catalog.refused.slice(0, REFUSALS_SHOWN)) note(plainLine(`${id} is refused: ${reason}`));
  if (catalog.refused.length > REFUSALS_SHOWN) note(`${catalog.refused.length - REFUSALS_SHOWN} more are refused`);
  return { ...catalog, path };
}

export async function catalogInSettings(): Promise<string | undefined> {
  const [{ settingsFrom }, { configuredCatalog }] = await Promise.all([
    import('../../flags.js'),
    import('../../../setup/stack/configured.js'),
  ]);
  return configuredCatalog(await settingsFrom({}));
}

/** The profile's file with the flags over it. */
export function profileFrom(flags: ProfileFlags, { needsGoals }: { needsGoals: boolean }): Profile {
  if (needsGoals && !flags.profile && !flags.goal) throw new SetupError('give --goal TEXT or --profile FILE');
  const file = flags.profile === undefined ? {} : asObject(readJson(flags.profile));
  if (!file) throw new SetupError(`${flags.profile}: expected a JSON object with "goals"`);
  const ignored = Object.keys(file).filter((key) => !Object.hasOwn(profileSchema.shape, key));
  if (ignored.length > 0) note(plainLine(`${flags.profile}: ignoring ${ignored.join(', ')}`));
  const given = Object.entries({
    goals: flags.goal,
    targets: flags.target?.flatMap((targets) => listFlag('--target', targets)),
    allowed_risk: flags.allowRisk && listFlag('--allow-risk', flags.allowRisk),
    token_budget: /^\d+$/.test(flags.tokenBudget ?? '') ? Number(flags.tokenBudget) : flags.tokenBudget,
  }).filter(([, value]) => value !== undefined);
  const schema = needsGoals ? profileSchema : profileSchema.extend({ goals: profileSchema.shape.optional_goals });
  return parseOrExplain(schema, { ...file, ...Object.fromEntries(given) }, flags.profile ?? 'the options');
}
