import { asObject, asObjects, asString, type JsonObject } from '../../../protocol/json.js';
import { parseRung } from '../../../protocol/rungs.js';
import type { Order } from '../../kit/order.js';
import { isSameModel } from '../decode/model-names.js';
import type { Rungs } from './rungs.js';

const GENERAL = 'general-purpose';

export function subagentOf(input: JsonObject): string {
  return asString(input.subagent_type) ?? GENERAL;
}

/** Chooses a sub-agent's model by rewriting the call that starts it; `set_model` does not reach one. */
export class Subagents {
  private readonly unconfirmed = new Map<unknown, { order: Order; family: string }>();

  constructor(private readonly rungs: Rungs) {}

  /** The call's new input, if the order can be carried out. */
  route(order: Order, call: unknown, input: JsonObject): JsonObject | undefined {
    const { model } = parseRung(order.resource);
    const [type, family] = [subagentOf(input), this.rungs.familyOf(model)];
    if (type !== GENERAL) order.settle('refused', `the definition of ${type} chooses its model`);
    else if (!family) order.settle('refused', `a sub-agent takes only a short model name, and ${model} has none`);
    else this.unconfirmed.set(call, { order, family });
    return order.stage === 'settled' ? undefined : { ...input, model: family };
  }

  /** The sub-agent's first reply, or else the call's result, names the model that it really got. */
  confirm(line: JsonObject): void {
    const message = asObject(line.message);
    if (line.type === 'assistant') this.settle(line.parent_tool_use_id, asString(message?.model));
    for (const block of line.type === 'user' ? asObjects(message?.content) : []) {
      this.settle(block.tool_use_id, asString(asObject(line.tool_use_result)?.resolvedModel));
    }
  }

  private settle(call: unknown, actual: string | undefined): void {
    const { order, family = '' } = this.unconfirmed.get(call) ?? {};
    if (!this.unconfirmed.delete(call)) return;
    if (actual && (actual.includes(family) || isSameModel(actual, this.rungs.resolve(family))))
      order?.settle('applied');
    else order?.settle('refused', actual ? `the sub-agent runs on ${actual}` : 'the sub-agent did not start');
  }
}
