import type { Lever } from '../../protocol/capabilities.js';
import { asString, type JsonObject } from '../../protocol/json.js';
import { Catalog } from './catalog.js';
import { LEVERS } from './levers.js';
import type { Order } from './reports.js';
import { type RunHost, type RunState, SteeredConversation } from './steered-conversation.js';

/** aac's side of the plugin: takes each report to its conversation. It does not know how reports travel. */
export class SteeredRun implements RunState {
  catalog = new Catalog();
  levers: readonly Lever[] = LEVERS;
  isStopping = false;
  /** The conversation that the user started. */
  root: SteeredConversation | undefined;
  private readonly conversations = new Map<string, SteeredConversation>();

  constructor(
    readonly host: RunHost,
    private readonly pinned?: string,
  ) {}

  async handle(report: JsonObject): Promise<Order> {
    const id = asString(report.session);
    if (id === undefined) return {};
    if (report.report === 'catalog') this.catalog = new Catalog(report.models);
    return (this.conversations.get(id) ?? this.open(id, report)).handle(report);
  }

  giveUp(lever: Lever): void {
    this.levers = this.levers.filter((each) => each !== lever);
    this.host.warn(`This version of OpenCode does not let aac ${lever}; the other levers still work.`);
  }

  finish(): void {
    for (const conversation of this.conversations.values()) conversation.finish();
  }

  private open(id: string, report: JsonObject): SteeredConversation {
    if (!this.root) this.host.emit({ type: 'hello', agent: 'opencode', pinned_model: this.pinned });
    const parent = asString(report.parent);
    const conversation = new SteeredConversation(id, parent !== undefined, this);
    this.host.emit({ type: 'conversation', conversation: id, parent, cwd: asString(report.cwd) });
    this.conversations.set(id, conversation);
    this.root ??= conversation;
    return conversation;
  }
}
