import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { EditFlags, EditQuestion } from '../../protocol/bridge.js';
import { ancestorsOf, readHarnessSettings } from '../kit/harness-settings.js';
import { entriesOf } from '../kit/log-places.js';
import { readCommand } from './command.js';
import { copilotFolder } from './folders.js';

const MAY_ALLOW_FLAGS = `--allow-all --allow-all-tools --allow-tool --yolo --assisted-approval --plugin-dir --config-dir
  --additional-mcp-config --agent --experimental -C`.split(/\s+/);
const MAY_ALLOW_SETTINGS = /hooks|plugins|permission|experimental/i;
const ALLOW_EDITS = ['--allow-tool=write'];
const HOOK_FILE = 'aac.json';

/** Without a person to ask, Copilot denies every write that no flag, saved approval, hook or plugin allows. */
export function flagsToEdit({ command, cwd, env }: EditQuestion): EditFlags {
  const line = readCommand(command);
  if (line.isWrapper || line.has(...MAY_ALLOW_FLAGS) || env.COPILOT_ALLOW_ALL || env.COPILOT_ASSISTED_APPROVAL)
    return undefined;
  const user = copilotFolder(env);
  const projects = ancestorsOf(cwd);
  const folders = [
    user,
    ...projects.flatMap((folder) => [join(folder, '.github', 'copilot'), join(folder, '.claude')]),
  ];
  const settings = folders.flatMap((folder) =>
    ['settings.json', 'settings.local.json', 'config.json'].map((name) => join(folder, name)),
  );
  const hooks = [user, ...projects.map((folder) => join(folder, '.github'))].flatMap((folder) =>
    entriesOf(join(folder, 'hooks')),
  );
  const mayAllow =
    existsSync(join(user, 'permissions-config.json')) ||
    hooks.some((file) => basename(file) !== HOOK_FILE) ||
    settings.some((file) => readHarnessSettings(file, (text) => MAY_ALLOW_SETTINGS.test(text)));
  return mayAllow ? { perhaps: ALLOW_EDITS } : ALLOW_EDITS;
}
