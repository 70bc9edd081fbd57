import { join } from 'node:path';
import { type Addition, hookAdditions, type Installer } from '../../../protocol/install.js';
import { claudeFolder } from '../folders.js';
import { readSettings } from '../settings.js';

/** One hook a step: `PostToolBatch` comes after all of a reply's tool calls, and can both nudge and halt. */
const EVENTS = ['UserPromptSubmit', 'PostToolBatch', 'Stop', 'StopFailure'];
const TIMEOUT_SECONDS = 10;

export const installer: Installer = {
  settingsFolder: ({ env }) => claudeFolder(env),
  plan({ scope, project, home, env, programs }) {
    const user = join(claudeFolder(env), 'settings.json');
    // The commands hold this machine's paths, so they go in the file that is not shared.
    const local = join(project, '.claude', 'settings.local.json');
    const file = scope === 'user' ? user : local;
    const layers = scope === 'user' ? [user] : [local, join(project, '.claude', 'settings.json'), user];
    const setting = (key: string, files: string[]): unknown =>
      files.map((layer) => readSettings(layer)?.[key]).find((value) => value !== undefined);

    const [command, ...args] = programs.mcp;
    const mcp: Addition = {
      file: scope === 'user' ? join(env.CLAUDE_CONFIG_DIR || home, '.claude.json') : join(project, '.mcp.json'),
      purpose: 'mcp',
      format: 'json',
      at: ['mcpServers', 'aac'],
      value: { type: 'stdio', command, args },
    };
    const value = { type: 'command', command: programs.statusLine };
    const statusLine: Addition = { file, purpose: 'status line', format: 'json', at: ['statusLine'], value };
    const wouldHideAnother = setting('statusLine', layers.slice(1)) !== undefined;
    const handler = { type: 'command', command: programs.hookLine, timeout: TIMEOUT_SECONDS };
    const hooks = hookAdditions(file, EVENTS, handler);
    // Of all that a hook can say, `claude -p` prints only the stderr of a `SessionEnd` hook that fails.
    const last = hookAdditions(file, ['SessionEnd'], { ...handler, command: programs.noticeLine ?? programs.hookLine });
    hooks.push(...last.map((addition): Addition => ({ ...addition, purpose: 'notice' })));
    return {
      additions: [...hooks, mcp, ...(wouldHideAnother ? [] : [statusLine])],
      obstacle: setting('disableAllHooks', layers) === true ? 'its settings have disableAllHooks' : undefined,
    };
  },
};
