import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type ParseError, parse } from 'jsonc-parser';
import type { Host, Session, SteeringHost } from '../../protocol/bridge.js';
import { asObject, asObjects, asString, type JsonObject } from '../../protocol/json.js';
import { withContext } from '../kit/command-hooks.js';
import { observeOnly, Pilot } from '../kit/pilot.js';
import { outputFormat, readCommand } from './command.js';
import { LEVERS, observe } from './observe.js';
import { QwenStream } from './stream.js';

const NO_HOOK = "does not run aac's hook (--bare, --safe-mode or disableAllHooks?) and gets no nudges";
const SYSTEM_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/QwenCode',
  win32: 'C:\\ProgramData\\qwen-code',
};

/** Holds each batch of tool results with a hook, which goes into a copy of the lowest layer of Qwen Code's settings. */
export async function steer(host: SteeringHost): Promise<Session | undefined> {
  if (outputFormat(readCommand(host.command)) !== 'stream-json') {
    return observeOnly(host, 'Qwen Code', 'steering needs --output-format stream-json');
  }
  if (host.ladder.length > 0) host.warn('Qwen Code cannot change its model within a run, so the ladder is not used.');
  const defaults = readSystemDefaults(host);
  const pilot = new Pilot(host, 'Qwen Code', LEVERS);
  let awaitsHook = false;

  const stream = new QwenStream({
    emit(event) {
      const isMain = event.conversation === stream.session;
      if (event.type === 'usage' && !event.scope) {
        pilot.helm(event.conversation).replied();
        if (isMain && awaitsHook) pilot.giveUp(NO_HOOK, ['nudge', 'stop']);
      }
      awaitsHook ||= isMain && event.type === 'tool';
      host.emit(event);
    },
  });

  async function afterBatch(payload: JsonObject): Promise<JsonObject> {
    const calls = asObjects(payload.tool_calls).filter((call) => stream.running.has(asString(call.tool_use_id)));
    if (calls.length === 0) return {};
    const conversation = stream.running.get(asString(calls[0]?.tool_use_id));
    for (const { tool_use_id, status, tool_response } of calls) {
      const response = asObject(tool_response);
      stream.toolResult(asString(tool_use_id), status === 'success', response?.error ?? outputOf(response));
    }
    if (conversation === stream.session) awaitsHook = false;
    const helm = pilot.helm(conversation);
    await helm.ask('step');
    // No answer ends the turn, so the hook is held while aac ends the process.
    return pilot.isStopping ? new Promise(() => undefined) : withContext('PostToolBatch', helm.takeMessage());
  }

  const { shellCommand } = await host.serveHooks(afterBatch);
  const hooks = asObject(defaults.hooks);
  const batchHooks = [...asObjects(hooks?.PostToolBatch), { hooks: [{ type: 'command', command: shellCommand }] }];
  const file = join(host.scratchFolder(), 'qwen-defaults.json');
  writeFileSync(file, JSON.stringify({ ...defaults, hooks: { ...hooks, PostToolBatch: batchHooks } }));
  return {
    ...observe(host, stream),
    launch: { command: host.command, env: { QWEN_CODE_SYSTEM_DEFAULTS_PATH: file } },
    get levers() {
      return pilot.levers;
    },
    finish() {
      pilot.finish();
      stream.finish();
    },
  };
}

/** Without the call's ID, which the parts also hold. */
function outputOf(response: JsonObject | undefined): unknown {
  const parts = asObjects(response?.response_parts).map((part) => asObject(asObject(part.functionResponse)?.response));
  return parts[0]?.output ?? response?.result_display;
}

/** An administrator's defaults must go on holding, so a file that does not parse leaves the run unsteered. */
function readSystemDefaults({ cwd, env }: Host): JsonObject {
  const system = env.QWEN_CODE_SYSTEM_SETTINGS_PATH;
  const folder = system ? dirname(system) : (SYSTEM_FOLDERS[process.platform] ?? '/etc/qwen-code');
  const path = resolve(cwd, env.QWEN_CODE_SYSTEM_DEFAULTS_PATH || join(folder, 'system-defaults.json'));
  if (!existsSync(path)) return {};
  const errors: ParseError[] = [];
  const settings = asObject(parse(readFileSync(path, 'utf8').trim(), errors));
  if (settings === undefined || errors.length > 0) throw new Error(`${path} does not parse`);
  return settings;
}
