import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { HookEndpoint, Session, SteeringHost } from '../../../protocol/bridge.js';
import { observeOnly } from '../../kit/pilot.js';
import { steerByPlugin } from '../../kit/plugins/plugin-run.js';
import { isHeadless, onRung, PROMPT, readCommand } from '../command.js';
import { LEVERS, observe } from '../observe.js';

const HOOKS = ['UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'Stop', 'SessionEnd'];
const HOOK_TIMEOUT_SECONDS = 60;

/** Gives Copilot a plugin on its command line. `--experimental` would load it too, but is saved in the user's settings. */
export async function attach(host: SteeringHost): Promise<Session | undefined> {
  const line = readCommand(host.command);
  if (!isHeadless(line)) return observeOnly(host, 'Copilot', 'steering needs a prompt in -p');
  return steerByPlugin(host, {
    title: 'Copilot',
    levers: LEVERS,
    opening: { prompt: line.value(...PROMPT) },
    observe: (emit) => observe({ ...host, emit }),
    launch(endpoint, rung) {
      const { drop, add } = onRung(rung);
      const flags = [host.env.COPILOT_CLI_ENABLED_FEATURE_FLAGS, 'EXTENSIONS'].filter(Boolean).join(',');
      const command = line.rewrite({ drop, add: [...add, '--plugin-dir', writePlugin(host, endpoint)] });
      return { command, env: { COPILOT_CLI_ENABLED_FEATURE_FLAGS: flags } };
    },
  });
}

/**
 * Only an extension sees tokens at once and can change the model, but one with hooks of its own loads only when all
 * tools are allowed. So command hooks hold Copilot, and the extension answers them on a socket beside aac's.
 */
function writePlugin(host: SteeringHost, { socket, shellCommand }: HookEndpoint): string {
  const folder = join(host.scratchFolder(), 'aac');
  const relay = `${socket}2`;
  const handler = {
    type: 'command',
    command: shellCommand.replace(socket, () => relay),
    timeout: HOOK_TIMEOUT_SECONDS,
  };
  const hooks = Object.fromEntries(HOOKS.map((name) => [name, [handler]]));
  const extension = `import { joinSession } from '@github/copilot-sdk/extension';
import start from ${JSON.stringify(pathToFileURL(host.builtFile('copilot.mjs')).href)};
await start(joinSession, ${JSON.stringify({ socket, relay })});
`;
  mkdirSync(join(folder, 'extensions', 'aac'), { recursive: true });
  writeFileSync(join(folder, 'plugin.json'), JSON.stringify({ name: 'aac' }));
  writeFileSync(join(folder, 'hooks.json'), JSON.stringify({ version: 1, hooks }));
  writeFileSync(join(folder, 'extensions', 'aac', 'extension.mjs'), extension);
  return folder;
}
