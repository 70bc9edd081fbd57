import { asObject, type JsonObject } from '../../../protocol/json.js';
import { quotasOfPoll } from '../decode/plan.js';
import type { Basics } from './parts.js';

const PATIENCE_MS = 10_000;
/** On a plan, the reply may wait for the provider's usage page. Resting this many times as long keeps that cheap. */
const REST_FACTOR = 50;

/** Exact tokens and dollars between requests, sub-agents included; the stream has them only when a turn ends. */
export class LiveUsage {
  private restUntil = 0;

  constructor(private readonly parts: Basics) {}

  /** Before the first request, the totals are what a resumed conversation brings along. */
  async start(): Promise<void> {
    const table = await this.read();
    if (table) this.parts.decoder.totals.startFrom(table);
  }

  async poll(): Promise<void> {
    const table = await this.read();
    if (table) this.parts.decoder.totals.poll(table, { conversation: this.parts.pilot.main, ts: undefined });
  }

  private async read(): Promise<JsonObject | undefined> {
    const { host, channel, pilot } = this.parts;
    const asked = performance.now();
    if (!pilot.has('meter') || asked < this.restUntil) return undefined;
    const reply = await channel.request({ subtype: 'get_usage', skip_behaviors: true }, PATIENCE_MS);
    const table = reply.ok ? asObject(asObject(reply.body.session)?.model_usage) : undefined;
    if (!reply.ok || !table) {
      pilot.giveUp(`does not report its usage (${reply.ok ? 'unknown format' : reply.error})`, ['meter']);
      return undefined;
    }
    if (reply.body.rate_limits_available) this.restUntil = asked + REST_FACTOR * (performance.now() - asked);
    for (const quota of quotasOfPoll(asObject(reply.body.rate_limits) ?? {})) host.emit(quota);
    return table;
  }
}
