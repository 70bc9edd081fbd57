import { join } from 'node:path';
import { quote } from 'shlex';
import { dataFolder } from '../../settings/home.js';
import { findProjectFile, loadSettings, SETTINGS_FILE, type SettingsPlace } from '../../settings/load.js';
import type { LoadedSettings } from '../../settings/loaded.js';
import { settingsSchema } from '../../settings/schema.js';
import { messageOf } from '../../system/setup-error.js';
import { advice, type Finding, ok, problem } from './finding.js';

/** With bad settings it gives the defaults, so that the other checks can go on. */
export async function checkSettings(place: SettingsPlace): Promise<{ finding: Finding; loaded: LoadedSettings }> {
  try {
    const loaded = await loadSettings(place);
    return { finding: describe(loaded), loaded };
  } catch (error) {
    const home = dataFolder(place.env);
    const project = findProjectFile(place.cwd);
    const file = project && messageOf(error).includes(project) ? project : join(home, SETTINGS_FILE);
    const loaded = { settings: settingsSchema.parse({}), home, withheld: [] };
    return { finding: problem('settings', messageOf(error), editCommand(file)), loaded };
  }
}

export function editCommand(file: string): string {
  return `"\${EDITOR:-vi}" ${quote(file)}`;
}

function describe({ user, project, withheld }: LoadedSettings): Finding {
  if (project && withheld.length > 0) {
    return advice(
      'settings',
      `${project.path} is not trusted, so ${withheld.join(', ')} in it is ignored`,
      'aac trust',
    );
  }
  const files = [user, project].flatMap((file) => file?.path ?? []);
  return ok('settings', files.join(', ') || `no ${SETTINGS_FILE}, so the defaults hold`);
}
