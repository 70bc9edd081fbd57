import { join } from 'node:path';
import type { Environment } from '../../../protocol/bridge.js';
import { entriesOf, homeOf } from '../../kit/log-places.js';
import { placesOf } from '../settings.js';

const EDITORS = ['Code', 'Code - Insiders', 'VSCodium', 'Cursor', 'Windsurf'];

/** Of a task's folder only one file is read: the rest is large, and has no usage. */
export function logFolders(env: Environment): string[] {
  const { data } = placesOf({ command: undefined, cwd: '', env });
  const editors = [
    ...EDITORS.map((name) => join(editorsFolder(env), name)),
    join(homeOf(env), '.vscode-server', 'data'),
  ];
  const stores = editors.map((editor) => join(editor, 'User', 'globalStorage', 'saoudrizwan.claude-dev'));
  const tasks = [data, ...stores].flatMap((store) => entriesOf(join(store, 'tasks')));
  return [env.CLINE_SESSION_DATA_DIR || join(data, 'sessions'), ...tasks.map((task) => join(task, 'ui_messages.json'))];
}

function editorsFolder(env: Environment): string {
  if (process.platform === 'darwin') return join(homeOf(env), 'Library', 'Application Support');
  return env.APPDATA || env.XDG_CONFIG_HOME || join(homeOf(env), '.config');
}
