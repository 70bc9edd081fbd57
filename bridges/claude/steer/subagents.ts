import type { Host } from '../../../protocol/bridge.js';
import type { Decision } from '../../../protocol/decision.js';
import { asObject, asObjects, asString, type JsonObject } from '../../../protocol/json.js';
import { parseRung } from '../../../protocol/rungs.js';
import { isSameModel } from '../decode/model-names.js';
import type { Rungs } from './rungs.js';

/** Chooses a sub-agent's model by rewriting the call that starts it; `set_model` does not reach one. */
export class Subagents {
  private readonly unconfirmed = new Map<unknown, { decision: Decision['id']; model: string }>();

  constructor(
    private readonly host: Pick<Host, 'emit'>,
    private readonly rungs: Rungs,
  ) {}

  /** The call's new input, if the decision can be carried out. */
  route(decision: Decision['id'], rung: string, hook: JsonObject): JsonObject | undefined {
    const input = asObject(hook.tool_input) ?? {};
    const type = asString(input.subagent_type) ?? 'general-purpose';
    const { model } = parseRung(rung);
    const family = this.rungs.familyOf(model);
    if (type !== 'general-purpose') return this.refuse(decision, `the definition of ${type} chooses its model`);
    if (!family) return this.refuse(decision, `a sub-agent takes only a short model name, and ${model} has none`);
    this.unconfirmed.set(hook.tool_use_id, { decision, model: family });
    return { ...input, model: family };
  }

  /** The sub-agent's first reply, or else the call's result, names the model that it really got. */
  confirm(line: JsonObject): void {
    if (this.unconfirmed.size === 0) return;
    const message = asObject(line.message);
    if (line.type === 'assistant') this.settle(line.parent_tool_use_id, asString(message?.model));
    for (const block of line.type === 'user' ? asObjects(message?.content) : []) {
      this.settle(block.tool_use_id, asString(asObject(line.tool_use_result)?.resolvedModel));
    }
  }

  private settle(call: unknown, actual: string | undefined): void {
    const asked = this.unconfirmed.get(call);
    if (!asked) return;
    this.unconfirmed.delete(call);
    if (actual && (actual.includes(asked.model) || isSameModel(actual, this.rungs.resolve(asked.model)))) {
      this.host.emit({ type: 'receipt', decision: asked.decision, status: 'applied' });
    } else {
      this.refuse(asked.decision, actual ? `the sub-agent runs on ${actual}` : 'the sub-agent did not start');
    }
  }

  private refuse(decision: Decision['id'], detail: string): undefined {
    this.host.emit({ type: 'receipt', decision, status: 'refused', detail });
    return undefined;
  }
}
