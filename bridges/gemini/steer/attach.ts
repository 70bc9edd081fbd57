import { join, resolve } from 'node:path';
import type { Command, Session, SteeringHost } from '../../../protocol/bridge.js';
import { HOOK_TIMEOUT_MS } from '../../../protocol/hooks.js';
import { asObject } from '../../../protocol/json.js';
import { parseRung } from '../../../protocol/rungs.js';
import { observeOnly, Pilot } from '../../kit/pilot.js';
import { FORMAT, isInteractive, onRung, readCommand, runsHeadlessTask } from '../command.js';
import { LEVERS } from '../levers.js';
import { readSetup, type Setup, userHome } from '../settings.js';
import { Conversations } from './conversations.js';
import { Hooks } from './hooks.js';
import { createOverlay, EXTENSION } from './overlay.js';
import { SteeredSession } from './session.js';

export async function attach(host: SteeringHost): Promise<Session | undefined> {
  const setup = readSetup(host);
  const obstacle = obstacleTo(host, setup);
  if (obstacle !== undefined) return observeOnly(host, 'Gemini CLI', obstacle);
  if (host.ladder.some((rung) => parseRung(rung).effort !== undefined)) {
    host.warn("Gemini CLI's hooks cannot set the reasoning effort, so only the model of each rung is used.");
  }

  const pilot = new Pilot(host, 'Gemini CLI', LEVERS);
  const conversations = new Conversations(pilot);
  const hooks = new Hooks(pilot, conversations);
  const { shellCommand } = await host.serveHooks((payload) => hooks.answer(payload));
  const home = join(host.scratchFolder(), 'gemini-home');
  const overlay = createOverlay(resolve(host.cwd, userHome(host.env)), home, hookSettings(shellCommand, host.mayVeto));
  host.emit(setup.hello);
  return new SteeredSession({
    host,
    pilot,
    setup,
    conversations,
    hooks,
    overlay,
    command: steeredCommand(host, setup),
  });
}

function obstacleTo({ command, env }: SteeringHost, { setting }: Setup): string | undefined {
  const line = readCommand(command);
  const allowed = setting('security.allowedExtensions');
  if (!runsHeadlessTask(line) || isInteractive(line)) return 'this command does not run a headless task';
  if (setting('hooksConfig.enabled') === false) return 'its settings turn hooks off (hooksConfig.enabled)';
  if (Array.isArray(allowed) && allowed.length > 0)
    return 'its settings allow only some extensions (allowedExtensions)';
  if (command.some((word) => word.startsWith('GEMINI_CLI_HOME='))) return 'the command itself sets GEMINI_CLI_HOME';

  const configured = setting('tools.sandbox');
  const onCommandLine = line.has('-s', '--sandbox') && line.value('-s', '--sandbox') !== 'false';
  const sandbox = env.GEMINI_SANDBOX || onCommandLine || (asObject(configured)?.enabled ?? configured);
  const isSandboxed = sandbox && sandbox !== '0' && sandbox !== 'false' && !env.SANDBOX;
  return isSandboxed ? 'hooks inside its sandbox cannot reach aac' : undefined;
}

/** Usage and tool results come from the transcript, so a step costs one hook process unless calls can be vetoed. */
function hookSettings(command: string, mayVeto: boolean): object {
  const hooks = [{ type: 'command', name: EXTENSION, command, timeout: HOOK_TIMEOUT_MS + 10_000 }];
  return {
    // In sequence, ours comes last and sees the request as the user's own hooks have left it.
    BeforeModel: [{ sequential: true, hooks }],
    BeforeTool: [{ matcher: mayVeto ? '*' : '^invoke_agent$', hooks }],
    AfterAgent: [{ hooks }],
  };
}

function steeredCommand({ command, ladder }: SteeringHost, { hello, format }: Setup): Command {
  // Starting on the first rung gives its own thinking settings, and saves the request that `auto` routes with.
  const line = readCommand(onRung(command, hello.pinned_model ? undefined : ladder[0]));
  // Plain text has no totals and no errors, so it is printed from the stream.
  const stream = format === 'text' ? ['--output-format', 'stream-json'] : [];
  const extension = line.has('-e', '--extensions') ? ['--extensions', EXTENSION] : [];
  return line.isWrapper
    ? command
    : line.rewrite({ drop: format === 'text' ? FORMAT : [], add: [...stream, ...extension] });
}
