import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Environment } from '../../../protocol/bridge.js';
import { asObject, asString, parseObject } from '../../../protocol/json.js';
import { findProgram } from '../../system/find-program.js';
import { packageFile } from '../../system/package/paths.js';
import { decodeText } from '../../system/text/decode-text.js';
import type { KnownModel } from '../inventory/models.js';

const TEST_COMMANDS = {
  'Cargo.toml': 'cargo test',
  'go.mod': 'go test ./...',
  'pytest.ini': 'pytest',
  'pyproject.toml': 'pytest',
  'pom.xml': 'mvn test',
  gradlew: './gradlew test',
};
const LOCK_FILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun run' };
const MAX_RUNGS = 3;

export interface Found {
  /** The agents on PATH. The one whose recent runs used the most models comes first. */
  agents: string[];
  /** What recent runs of the first agent used, cheapest first. */
  models: string[];
  verify: string | undefined;
}

export function findStartingPoints(
  bridges: readonly { name: string; executable?: string }[],
  known: readonly KnownModel[],
  place: { project: string | undefined; env: Environment },
): Found {
  const pricedOf = (agent: string | undefined): KnownModel[] =>
    known.filter(({ sources, price }) => price !== null && sources.includes(agent ?? ''));
  const agents = bridges
    .filter(({ executable }) => executable && findProgram(executable, place.env))
    .map(({ name }) => name)
    .sort((a, b) => pricedOf(b).length - pricedOf(a).length);
  const byPrice = pricedOf(agents[0]).sort((a, b) => (a.price?.output ?? 0) - (b.price?.output ?? 0));
  const rungs = byPrice.length > MAX_RUNGS ? [...byPrice.slice(0, MAX_RUNGS - 1), ...byPrice.slice(-1)] : byPrice;
  return { agents, models: rungs.map(({ id }) => id), verify: place.project && testCommand(place.project) };
}

/** What would limit or move an agent is left as a comment, for the user to choose. */
export function starterSettings({ agents, models, verify }: Found): string {
  const [agent, ...others] = agents;
  const text = JSON.stringify;
  return `# yaml-language-server: $schema=${pathToFileURL(packageFile('dist/schema/settings.json'))}
# Settings for aac. Flags win over a project's file, and that wins over the one in the data folder.
# To use a setting that is commented out, delete its # and that of its section. \`aac doctor\` checks the result.

# The ladder, cheapest first. Under --steer, a run starts on the first and climbs when it is stuck.${
    models.length > 1 ? `\n# These are the models of your recent ${agent} runs.` : ''
  }
#models: [${(models.length > 1 ? models : ['SMALL_MODEL', 'LARGE_MODEL']).map((id) => text(id)).join(', ')}]

# aac stops a run at a limit. Dollars are list prices, also on a subscription.
# A limit in a project's file, a daily cap too, holds only in that project. One in the data folder's file holds in all.
#limits:
#  max_cost: 5
#  max_daily_cost: 50
#  max_time: 30m

# Dollars for a million tokens, for a model that \`aac models\` shows with no price.
#prices:
#  my-model: {input: 1, output: 5}

# For \`aac run GOAL\`. A project's file may run commands only after \`aac trust\`.
${agent === undefined && verify === undefined ? '#' : ''}task:
  ${agent === undefined ? '#agent: AGENT' : `agent: ${agent}`}${others.length > 0 ? ` # also found: ${others.join(', ')}` : ''}
  ${verify === undefined ? '#verify: TEST_COMMAND' : `verify: ${text(verify)}`}
`;
}

function testCommand(project: string): string | undefined {
  const firstPresent = (table: Record<string, string>): string | undefined =>
    Object.entries(table).find(([file]) => existsSync(join(project, file)))?.[1];
  const path = join(project, 'package.json');
  const manifest = existsSync(path) ? parseObject(decodeText(readFileSync(path))) : undefined;
  const script = asString(asObject(manifest?.scripts)?.test);
  // `npm init` writes a script that only fails.
  if (script && !script.includes('no test specified')) return `${firstPresent(LOCK_FILES) ?? 'npm'} test`;
  return firstPresent(TEST_COMMANDS);
}
