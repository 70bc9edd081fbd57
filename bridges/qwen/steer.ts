import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type ParseError, parse } from 'jsonc-parser';
import type { Host, Session, SteeringHost } from '../../protocol/bridge.js';
import type { Lever } from '../../protocol/capabilities.js';
import type { Decision } from '../../protocol/decision.js';
import { asObject, asObjects, asString, type JsonObject } from '../../protocol/json.js';
import { outputFormat, readCommand } from './command.js';
import { observe } from './observe.js';
import { QwenStream } from './stream.js';

const SYSTEM_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/QwenCode',
  win32: 'C:\\ProgramData\\qwen-code',
};

/** Holds each batch of tool results with a hook, which goes into a copy of the lowest layer of Qwen Code's settings. */
export async function steer(host: SteeringHost): Promise<Session | undefined> {
  if (outputFormat(readCommand(host.command)) !== 'stream-json') {
    host.warn('Qwen Code is only observed, because steering needs --output-format stream-json.');
    return undefined;
  }
  if (host.ladder.length > 0) host.warn('Qwen Code cannot change its model within a run, so the ladder is not used.');
  const defaults = readSystemDefaults(host);
  let levers: readonly Lever[] = ['meter', 'nudge', 'stop'];
  let awaited: 'hook' | Decision | undefined;

  const stream = new QwenStream({
    emit(event) {
      if (event.conversation === stream.session && event.type === 'usage' && !event.scope) nextReplyCame();
      if (event.conversation === stream.session && event.type === 'tool') awaited = 'hook';
      host.emit(event);
    },
  });

  function nextReplyCame(): void {
    if (awaited === 'hook') {
      host.warn("Qwen Code does not run aac's hook (--bare, --safe-mode or disableAllHooks?), so it gets no nudges.");
      levers = ['meter'];
    } else if (awaited) host.emit({ type: 'receipt', decision: awaited.id, status: 'applied' });
    awaited = undefined;
  }

  async function afterBatch(payload: JsonObject): Promise<JsonObject> {
    const calls = asObjects(payload.tool_calls).filter((call) => stream.running.has(asString(call.tool_use_id)));
    if (calls.length === 0) return {};
    const conversation = stream.running.get(asString(calls[0]?.tool_use_id));
    for (const { tool_use_id, status, tool_response } of calls) {
      const response = asObject(tool_response);
      stream.toolResult(asString(tool_use_id), status === 'success', response?.error ?? outputOf(response));
    }
    const decision = await host.decide({ conversation });
    if (conversation === stream.session) awaited = decision.action === 'NUDGE' ? decision : undefined;
    // No answer ends the turn, so the hook is held while aac ends the process.
    if (decision.action === 'STOP') return new Promise(() => undefined);
    const context = { hookEventName: 'PostToolBatch', additionalContext: decision.message };
    return decision.message === undefined ? {} : { hookSpecificOutput: context };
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
      return levers;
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
