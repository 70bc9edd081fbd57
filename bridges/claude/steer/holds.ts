import { asObject, asString, type JsonObject } from '../../../protocol/json.js';
import { withContext } from '../../kit/command-hooks.js';
import { GO_ON, type Helm } from '../../kit/helm.js';
import { denyTool, halt } from '../../kit/hook-output.js';
import type { Pilot } from '../../kit/pilot.js';
import { DELEGATING_TOOLS, kindOf } from '../decode/tools.js';
import type { Parts } from './parts.js';
import { subagentOf } from './subagents.js';

type Hold = (helm: Helm, parts: Parts, hook: JsonObject) => Promise<JsonObject>;

/** The moments at which Claude Code waits for aac. */
const HOLDS = new Map<string, Hold>([
  ['UserPromptSubmit', beforeTurn],
  ['PreToolUse', beforeTool],
  ['PostToolBatch', beforeRequest],
  ['Stop', beforeFinish],
]);
export const HELD_EVENTS = [...HOLDS.keys()];

export async function answerHook(hook: JsonObject, parts: Parts): Promise<JsonObject> {
  return HOLDS.get(String(hook.hook_event_name))?.(helmOf(asString(hook.agent_id), parts.pilot), parts, hook) ?? {};
}

export function helmOf(agent: string | undefined, pilot: Pilot): Helm {
  // A refusal would tell the controller that the model is of no use to the main conversation either.
  const detail = 'a sub-agent keeps the model that it started on';
  return pilot.helm(agent, { switch: () => ({ status: 'advisory', detail }) });
}

async function beforeTurn(helm: Helm, { traffic }: Parts, hook: JsonObject): Promise<JsonObject> {
  // The first prompt, and those of aac, were decided on before they were sent.
  if (traffic.turns++ > 0 && !traffic.hasSaid(asString(hook.prompt))) await helm.ask('step');
  return halt(helm) ?? withContext('UserPromptSubmit', helm.takeMessage());
}

async function beforeRequest(helm: Helm, { usage, rungs, traffic }: Parts): Promise<JsonObject> {
  await usage.poll();
  const { effort } = rungs.current;
  const { moved } = await helm.ask('step');
  if (helm.find('compact', 'waiting')) return halt(helm) ?? { continue: false, stopReason: 'aac: compacting' };
  // Newer models take a new effort only together with a user message.
  if (moved && effort !== rungs.current.effort) traffic.say(GO_ON);
  return halt(helm) ?? withContext('PostToolBatch', helm.takeMessage());
}

async function beforeFinish(helm: Helm, { usage, rungs, traffic }: Parts): Promise<JsonObject> {
  await usage.poll();
  const { effort } = rungs.current;
  const reason = await helm.goOn('final');
  if (reason === undefined) return halt(helm) ?? {};
  if (effort === rungs.current.effort) return traffic.blockFinish(reason);
  traffic.say(reason);
  return {};
}

async function beforeTool(helm: Helm, { subagents, traffic }: Parts, hook: JsonObject): Promise<JsonObject> {
  const name = asString(hook.tool_name) ?? 'unknown';
  const input = asObject(hook.tool_input) ?? {};
  const use = DELEGATING_TOOLS.includes(name) ? { names: DELEGATING_TOOLS, subagent: subagentOf(input) } : undefined;
  const { refusal, route } = await helm.beforeTool({ names: [name], kind: kindOf(name), ...use });
  if (refusal !== undefined) {
    traffic.vetoed.set(String(hook.tool_use_id), true);
    return { ...denyTool(refusal), ...halt(helm) };
  }
  const updatedInput = route && subagents.route(route, hook.tool_use_id, input);
  const additionalContext = helm.takeMessage() ?? route?.decision.message;
  const hookSpecificOutput = { hookEventName: 'PreToolUse', updatedInput, additionalContext };
  return updatedInput || additionalContext ? { hookSpecificOutput } : {};
}
