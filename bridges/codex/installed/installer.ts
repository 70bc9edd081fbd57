import { existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import type { Environment } from '../../../protocol/bridge.js';
import { type Addition, hookAdditions, type Installer } from '../../../protocol/install.js';
import { asObject } from '../../../protocol/json.js';
import { codexHome } from '../folders.js';
import { type ListedHook, listHooks, trustState } from '../hook-trust.js';
import { readToml } from '../settings.js';

const EVENTS = ['UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop', 'SubagentStop', 'SessionEnd'];
/** The most that Codex allows for `SessionEnd`. */
const TIMEOUT_SECONDS = 3;
/** Codex gives an MCP server only the variables that it is told to. */
const PASSED_VARIABLES = ['AAC_HOME', 'XDG_DATA_HOME', 'AAC_DISABLE', 'AAC_PARENT_RUN'];
const OFFLINE = ['features.plugins=false', 'features.apps=false', 'analytics.enabled=false'];

export const installer: Installer = {
  settingsFolder: ({ env }) => codexHome(env),
  async plan({ scope, project, env, programs, preview }) {
    // Codex resolves the links in CODEX_HOME, and a hook's key holds its file's path.
    const home = env.CODEX_HOME && existsSync(env.CODEX_HOME) ? realpathSync(env.CODEX_HOME) : codexHome(env);
    const folder = scope === 'user' ? home : join(project, '.codex');
    const [hooksFile, userConfig] = [join(folder, 'hooks.json'), join(home, 'config.toml')];
    const handler = { type: 'command', command: programs.hookLine, timeout: TIMEOUT_SECONDS };
    // Trust goes by a hook's position, so those after ours must keep theirs.
    const hooks = hookAdditions(hooksFile, EVENTS, handler, { hooks: [] });
    const [command, ...args] = programs.mcp;
    const mcp: Addition = {
      file: join(folder, 'config.toml'),
      purpose: 'mcp',
      format: 'toml',
      at: ['mcp_servers', 'aac'],
      // With approvals off, a tool that would need one fails.
      value: { command, args, env_vars: PASSED_VARIABLES, default_tools_approval_mode: 'approve' },
    };

    const listed = await listAsFile(preview(hooksFile, hooks), hooksFile, env).catch((error: Error) => error);
    if (listed instanceof Error) {
      const obstacle = `it skips hooks that are not trusted, and could not be asked about these (${listed.message}); put codex on PATH and run this again, or trust them with /hooks in Codex`;
      return { additions: [...hooks, mcp], obstacle };
    }
    const ours = listed.filter((hook) => hook.command === programs.hookLine);
    const trust = Object.entries(trustState(ours)).map(([key, value]): Addition => {
      return {
        file: userConfig,
        purpose: 'trust',
        format: 'toml',
        mode: 'replace',
        at: ['hooks', 'state', key],
        value,
      };
    });
    const obstacle =
      ours.length === 0 ? 'this version has no hooks' : obstacleIn(userConfig, scope === 'project' && project);
    return { additions: [...hooks, mcp, ...trust], obstacle };
  },
};

/** Asks a Codex with a home of its own, so that it reads no login and writes nothing of the user's. */
async function listAsFile(text: string, file: string, env: Environment): Promise<ListedHook[]> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'aac-codex-')));
  const copy = join(scratch, 'hooks.json');
  try {
    writeFileSync(copy, text);
    const options = OFFLINE.flatMap((setting) => ['-c', setting]);
    const hooks = await listHooks({ program: ['codex'], options, cwd: scratch, env: { ...env, CODEX_HOME: scratch } });
    const inFile = hooks.filter(({ key }) => key.startsWith(copy));
    return inFile.map((hook) => ({ ...hook, key: file + hook.key.slice(copy.length) }));
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

function obstacleIn(config: string, project: string | false): string | undefined {
  const { features, projects } = readToml(config);
  if (asObject(features)?.hooks === false) return `features.hooks is false in ${config}`;
  const trusts = ([folder, entry]: [string, unknown]): boolean =>
    `${project}${sep}`.startsWith(folder + sep) && asObject(entry)?.trust_level === 'trusted';
  const isTrusted = !project || Object.entries(asObject(projects) ?? {}).some(trusts);
  return isTrusted ? undefined : "it reads a project's settings only once you have trusted that folder in Codex";
}
