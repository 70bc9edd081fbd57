import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SteeringHost } from '../../protocol/bridge.js';
import { HOOK_TIMEOUT_MS } from '../../protocol/hooks.js';
import { asObject, asObjects, asString, type JsonObject } from '../../protocol/json.js';
import { withContext } from '../kit/command-hooks.js';
import { lookUntil } from '../kit/growing-file.js';
import type { Pilot } from '../kit/pilot.js';
import { type Call, callOf, type DroidSession, isSameCall } from './droid-session.js';
import { readSettings, runSettingsFile } from './settings.js';

const STREAM_LAG_MS = 1000;

/** Answers the hooks before and after a tool call. Droid has none before a request, and none after a call that failed. */
export class DroidHooks {
  hasRun = false;
  #step: Promise<unknown> | undefined;
  #failed: Call | undefined;

  constructor(
    private readonly pilot: Pilot,
    private readonly session: DroidSession,
    private readonly catchUp: () => void,
  ) {}

  /** A call has its result. After the last one of a step aac decides, whether or not a hook holds Droid. */
  afterResult(ok: boolean): void {
    this.#failed = ok ? undefined : this.session.latest;
    if (this.session.running.size === 0) this.#step = this.pilot.attempt(() => this.pilot.helm().ask('step'));
  }

  async answer(payload: JsonObject): Promise<JsonObject> {
    const { session, pilot } = this;
    this.hasRun = true;
    const call = callOf(asString(payload.tool_name), payload.tool_input);
    const isMain = (): boolean => payload.session_id === (session.id ?? payload.session_id);
    // A hook does not name its call, so it is found by its input.
    const find = () => [...session.running].find(([, each]) => isSameCall(call, each));
    await lookUntil(() => !isMain() || find() !== undefined, STREAM_LAG_MS);
    this.catchUp();
    const isBefore = payload.hook_event_name === 'PreToolUse';
    const [id] = (!isBefore && isMain() && find()) || [];
    if (id !== undefined) session.result(id, true, payload.tool_response);
    await this.#step;
    const helm = pilot.helm();
    const subagent = call.name === 'Task' ? (asString(asObject(call.input)?.subagent_type) ?? call.name) : undefined;
    const { refusal } = isBefore ? await helm.beforeTool({ names: [call.name], subagent }) : {};
    if (pilot.isStopping) return { continue: false, stopReason: `aac: ${(isMain() && helm.takeStop()) || 'stopped'}` };
    if (!isBefore) return withContext('PostToolUse', isMain() ? helm.takeMessage() : undefined);
    // The only way to the model between failures is the refusal of a call, and a repeat of the last one is no loss.
    const reason = refusal ?? (isMain() && isSameCall(call, this.#failed) ? helm.takeMessage() : undefined);
    const hookSpecificOutput = {
      hookEventName: 'PreToolUse',
      permissionDecision: 'deny',
      permissionDecisionReason: reason,
    };
    return reason === undefined ? {} : { hookSpecificOutput };
  }
}

/** Droid takes one file of settings for a run, so the user's own go into it as well. */
export function writeRunSettings(host: SteeringHost, command: string): string {
  const own = runSettingsFile(host);
  const settings = own === undefined ? {} : readSettings(own);
  if (settings === undefined) throw new Error(`${own} cannot be read`);
  const hooks = { ...asObject(settings.hooks) };
  const ours = { matcher: '*', hooks: [{ type: 'command', command, timeout: HOOK_TIMEOUT_MS / 1000 }] };
  for (const name of ['PreToolUse', 'PostToolUse']) hooks[name] = [ours, ...asObjects(hooks[name])];
  const file = join(host.scratchFolder(), 'droid-settings.json');
  writeFileSync(file, JSON.stringify({ ...settings, hooks }));
  return file;
}
