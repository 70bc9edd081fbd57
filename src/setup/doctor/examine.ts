import { availableBridges } from '../../runs/bridges.js';
import type { SettingsPlace } from '../../settings/load.js';
import type { LoadedSettings } from '../../settings/loaded.js';
import { findServer } from '../../settings/server/find-server.js';
import { VERSION } from '../../system/package/paths.js';
import { redact } from '../../system/redaction/redact.js';
import { teamUrl } from '../../system/redaction/team-url.js';
import { messageOf } from '../../system/setup-error.js';
import { findJournal } from '../changes/journal.js';
import { checkStack } from '../stack/checkup.js';
import { configuredCatalog } from '../stack/configured.js';
import { type Place, placeOf } from '../stack/place.js';
import { checkAdapters, checkHarnesses, checkInstalls } from './check-harnesses.js';
import { checkLimits } from './check-limits.js';
import { checkModels } from './check-models.js';
import { checkSettings } from './check-settings.js';
import { checkStore } from './check-store.js';
import { checkTuning } from './check-tuning.js';
import { advice, type Finding, ok, problem } from './finding.js';

const OLDEST_NODE = '20.19';

/** Every check, in the order of the report. It changes and creates nothing. */
export async function examine(place: SettingsPlace): Promise<Finding[]> {
  const { finding: settings, loaded } = await checkSettings(place);
  const { home } = loaded;
  const { findings: store, db } = checkStore(home);
  const bridges = await availableBridges(loaded);
  const checks: Record<string, () => Finding[] | Promise<Finding[]>> = {
    node: () => [checkNode(), ...checkSwitch(place)],
    settings: () => [settings],
    limits: () => checkLimits(loaded),
    store: () => store,
    changes: () => checkJournal(home),
    server: () => checkServer(home),
    agents: () => checkHarnesses(bridges, place.env),
    hooks: () => checkInstalls(bridges, place.cwd, place.env),
    adapters: () => checkAdapters(home),
    models: () => checkModels(loaded, db),
    tuning: () => checkTuning(loaded, db),
    team: () => checkTeamStore(loaded, place),
    stack: () => checkSkills(placeOf(place.cwd, place.env, bridges), configuredCatalog(loaded)),
  };
  const findings = await Promise.all(Object.entries(checks).map(([name, check]) => attempt(name, check)));
  db?.close();
  return findings.flat().map((finding) => ({ ...finding, detail: redact(finding.detail) }));
}

/** This is the boundary at which a check fails: that is a finding, and the others go on. */
async function attempt(name: string, check: () => Finding[] | Promise<Finding[]>): Promise<Finding[]> {
  try {
    return await check();
  } catch (error) {
    return [{ check: name, status: 'problem', detail: messageOf(error) }];
  }
}

function checkNode(): Finding {
  const { node } = process.versions;
  const isTooOld = node.localeCompare(OLDEST_NODE, 'en', { numeric: true }) < 0;
  return isTooOld ? problem('node', `${node} is older than ${OLDEST_NODE}`, 'nvm install --lts') : ok('node', node);
}

function checkSwitch({ env }: SettingsPlace): Finding[] {
  return env.AAC_DISABLE === '1' ? [advice('aac', 'AAC_DISABLE=1 turns all of it off', 'unset AAC_DISABLE')] : [];
}

function checkJournal(home: string): Finding[] {
  const journal = findJournal(home);
  return journal ? [problem('changes', `a change to files (${journal.owner}) was interrupted`, 'aac recover')] : [];
}

async function checkServer(home: string): Promise<Finding[]> {
  const server = await findServer(home);
  if (server === undefined)
    return [advice('server', 'not running; hooks work without it, but more slowly', 'aac serve')];
  if (server.version === VERSION) return [ok('server', `${server.url} (process ${server.pid})`)];
  return [problem('server', `it is aac ${server.version}, and this is ${VERSION}`, `kill ${server.pid}; aac serve`)];
}

async function checkTeamStore({ home, settings }: LoadedSettings, { env }: SettingsPlace): Promise<Finding[]> {
  if (teamUrl(env) === undefined) return [];
  const found = await (await import('../../runs/team/check-team.js')).checkTeam({ home, env, settings });
  if (found.length === 0) return [ok('team', 'its database answers')];
  return found.map((finding) => problem('team', finding.problem, finding.remedy));
}

async function checkSkills(place: Place, catalog: string | undefined): Promise<Finding[]> {
  const found = await checkStack(place, catalog);
  if (found?.length === 0) return [ok('stack', 'the installed skills match the manifest')];
  return (found ?? []).map((finding) => problem('stack', finding.problem, finding.remedy));
}
