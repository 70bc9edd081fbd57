import type { SteeringHost } from '../../protocol/bridge.js';
import { asObject, asString, type JsonObject } from '../../protocol/json.js';
import { parseRung } from '../../protocol/rungs.js';
import type { Move } from '../kit/helm.js';
import { OwnRequests } from '../kit/own-requests.js';
import type { Pilot } from '../kit/pilot.js';
import type { Conversation } from './conversation.js';
import type { Selector } from './model-menu.js';

const METHOD_NOT_FOUND = -32601;
/** The editor's prompt is held meanwhile, so an agent that never answers must not hold it for ever. */
const ANSWER_TIMEOUT_MS = 15_000;

/** aac's own requests to the agent. Their IDs cannot meet the editor's, and their responses stay hidden. */
export class Control {
  readonly own = new OwnRequests();
  private readonly ownEfforts = new WeakMap<Conversation, string | undefined>();

  constructor(
    private readonly host: SteeringHost,
    private readonly pilot: Pilot,
  ) {}

  cancel(sessionId: string): void {
    this.host.send({ jsonrpc: '2.0', method: 'session/cancel', params: { sessionId } });
  }

  isOn(conversation: Conversation, rung: string): boolean {
    const { model, effort = this.ownEfforts.get(conversation) } = parseRung(rung);
    const isOnModel = resolveModel(model, conversation.menu?.model) === conversation.model;
    return isOnModel && (effort === undefined || effort === conversation.menu?.effort?.current);
  }

  /** Resolves when the agent has confirmed the rung, or with why it has not. */
  async switchTo(conversation: Conversation, rung: string): Promise<Move> {
    const { model: name, effort } = parseRung(rung);
    const before = conversation.model;
    const model = resolveModel(name, conversation.menu?.model);
    if (model === undefined) return lacking(`The agent offers no model ${name}`);
    const refusal = model === before ? undefined : await this.setModel(conversation, model);
    if (refusal) return refusal;
    // The efforts on offer depend on the model, so they are known only now.
    if (await this.setEffort(conversation, effort)) return { status: 'applied' };
    if (before !== undefined && before !== model) await this.setModel(conversation, before);
    return lacking(`The agent offers no effort ${effort} for ${model}`);
  }

  /** A rung without an effort gets back the one that the session had before aac changed it. */
  private async setEffort(conversation: Conversation, effort: string | undefined): Promise<boolean> {
    const selector = conversation.menu?.effort;
    const own = this.ownEfforts.get(conversation);
    const wanted = effort ?? own;
    this.ownEfforts.set(conversation, effort && (own ?? selector?.current));
    if (wanted === undefined || !selector?.values.includes(wanted)) return effort === undefined;
    return (await this.setOption(conversation, selector, wanted)).error === undefined;
  }

  private async setModel(conversation: Conversation, model: string): Promise<Move | undefined> {
    const selector = conversation.menu?.model;
    const response = selector?.configId
      ? await this.setOption(conversation, selector, model)
      : await this.request('session/set_model', { sessionId: conversation.id, modelId: model });
    if (response.error === undefined) {
      conversation.useModel(model);
      return undefined;
    }
    const { code, message } = asObject(response.error) ?? {};
    const detail = `The agent did not switch to ${model}: ${asString(message) ?? 'no reason given'}`;
    if (code !== METHOD_NOT_FOUND && code !== undefined) return lacking(detail);
    this.pilot.giveUp('cannot switch its model', ['switch', 'effort']);
    return { status: 'refused', detail };
  }

  private async setOption(conversation: Conversation, { configId }: Selector, value: string): Promise<JsonObject> {
    const response = await this.request('session/set_config_option', { sessionId: conversation.id, configId, value });
    conversation.readMenu(asObject(response.result) ?? {});
    return response;
  }

  private async request(method: string, params: JsonObject): Promise<JsonObject> {
    const send = (id: unknown): void => this.host.send({ jsonrpc: '2.0', id, method, params });
    return (await this.own.ask(send, ANSWER_TIMEOUT_MS)) ?? { error: { message: 'no answer' } };
  }
}

function lacking(detail: string): Move {
  return { status: 'refused', detail, lacksModel: true };
}

/** A config option lists every value that it takes. `session/set_model` may take more models than are listed. */
function resolveModel(name: string, selector: Selector | undefined): string | undefined {
  if (!selector?.configId || selector.values.includes(name)) return name;
  const matches = selector.values.filter((value) => value.endsWith(`/${name}`));
  return matches.length === 1 ? matches[0] : undefined;
}
