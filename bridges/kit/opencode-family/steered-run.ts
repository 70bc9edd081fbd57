import { asString, type JsonObject } from '../../../protocol/json.js';
import { Pilot, type PilotHost } from '../pilot.js';
import { Catalog } from './catalog.js';
import { type Fork, LEVERS } from './fork.js';
import type { Order } from './reports.js';
import { SteeredConversation } from './steered-conversation.js';

/** aac's side of the plugin: takes each report to its conversation. It does not know how reports travel. */
export class SteeredRun {
  readonly pilot: Pilot;
  /** The conversation that the user started. */
  root: SteeredConversation | undefined;
  private readonly catalog: Catalog;
  private readonly conversations = new Map<string, SteeredConversation>();

  constructor(
    private readonly fork: Fork,
    host: PilotHost,
    private readonly pinned?: string,
  ) {
    this.pilot = new Pilot(host, fork.title, LEVERS);
    this.catalog = new Catalog(fork);
  }

  async handle(report: JsonObject): Promise<Order> {
    const id = asString(report.session);
    if (id === undefined) return {};
    if (report.report === 'catalog') this.catalog.learn(report.models);
    return (this.conversations.get(id) ?? this.open(id, report)).handle(report);
  }

  finish(): void {
    for (const conversation of this.conversations.values()) conversation.finish();
    this.pilot.finish();
  }

  private open(id: string, report: JsonObject): SteeredConversation {
    if (!this.root) this.pilot.host.emit({ type: 'hello', agent: this.fork.name, pinned_model: this.pinned });
    const parent = asString(report.parent);
    const conversation = new SteeredConversation(this.fork, id, parent !== undefined, this.pilot, this.catalog);
    this.pilot.host.emit({ type: 'conversation', conversation: id, parent, cwd: asString(report.cwd) });
    this.conversations.set(id, conversation);
    this.root ??= conversation;
    return conversation;
  }
}
