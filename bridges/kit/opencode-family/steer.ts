import { pathToFileURL } from 'node:url';
import { applyEdits, modify, type ParseError, parse } from 'jsonc-parser';
import type { Session, SteeringHost } from '../../../protocol/bridge.js';
import { isObject } from '../../../protocol/json.js';
import type { CommandLine } from '../command-line.js';
import { observeOnly } from '../pilot.js';
import { parseRunCommand, pinnedRung, resumeCommand } from './command.js';
import { type Fork, isSwitchedOn, variable } from './fork.js';
import { SOCKET_VARIABLE } from './reports.js';
import { SteeredRun } from './steered-run.js';
import { isStreamLine, observeStream } from './stream.js';

/** Runs `opencode run` with a plugin that is given through the environment, so that no file of the user's changes. */
export async function steerRun(fork: Fork, host: SteeringHost): Promise<Session | undefined> {
  const { name, title } = fork;
  const configVariable = variable(fork, 'CONFIG_CONTENT');
  const command = parseRunCommand(fork, host.command);
  const config = withPlugin(host.env[configVariable], pathToFileURL(host.builtFile('opencode.mjs')).href);
  if (!command) return observeOnly(host, title, `it steers "${name} run" and "${name} acp"`);
  const obstacle = findObstacle(fork, host, command, config);
  if (obstacle) return observeOnly(host, title, obstacle);
  const run = new SteeredRun(fork, host, pinnedRung(command));
  const { socket } = await host.serveHooks((report) => run.handle(report));
  // OpenCode works in $PWD, even when that is not the folder in which it was started.
  const env = { ...fork.pluginEnv, [configVariable]: config, [SOCKET_VARIABLE]: socket, PWD: host.cwd };
  /** Takes over when output comes but the plugin has not reported. */
  let observer: Session | undefined;

  return {
    visibility: { usage: 'request', steps: true, runningTools: true, cost: true },
    get levers() {
      return run.pilot.levers;
    },
    launch: { command: host.command, env },
    decode(line) {
      if (!isStreamLine(line)) return 'foreign';
      if (!run.root) {
        run.pilot.giveUp("did not load aac's plugin");
        observer ??= observeStream(fork, host);
      }
      return observer?.decode(line) ?? 'known';
    },
    stop: () => run.pilot.stop() && run.root !== undefined,
    async exited({ code }) {
      const { root } = run;
      if (!root || observer) return undefined;
      const prompt = await root.conclude(code === 0, !run.pilot.isStopping && code < 128);
      if (prompt === undefined) return undefined;
      return { next: { command: resumeCommand(fork, command, root.id, prompt), env, stdin: 'none' } };
    },
    finish() {
      run.finish();
      observer?.finish?.();
      if (!run.root && !observer) host.emit({ type: 'gap', reason: `aac's plugin never reported from ${title}` });
    },
    resumeCommand: (conversation, prompt) => resumeCommand(fork, command, conversation, prompt),
  };
}

function findObstacle(fork: Fork, host: SteeringHost, command: CommandLine, config: unknown): string | undefined {
  if (command.has('--attach')) return 'with --attach, the work is done by another process';
  const isPure = command.has('--pure') || isSwitchedOn(fork, host.env, 'PURE');
  if (isPure) return 'it loads no plugin in its pure mode';
  return config === undefined
    ? `${variable(fork, 'CONFIG_CONTENT')} is not a JSON object that a plugin can be added to`
    : undefined;
}

/** The user's own text stays as it is, with its comments and `{env:…}` placeholders. */
function withPlugin(content: string | undefined, plugin: string): string | undefined {
  const text = content?.trim() || '{}';
  const errors: ParseError[] = [];
  const config: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors.length > 0 || !isObject(config)) return undefined;
  if (config.plugin === undefined) return applyEdits(text, modify(text, ['plugin'], [plugin], {}));
  if (!Array.isArray(config.plugin)) return undefined;
  if (config.plugin.includes(plugin)) return text;
  return applyEdits(text, modify(text, ['plugin', -1], plugin, { isArrayInsertion: true }));
}
