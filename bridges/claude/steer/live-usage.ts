import type { Host } from '../../../protocol/bridge.js';
import { asObject, type JsonObject } from '../../../protocol/json.js';
import type { Decoder } from '../decode/decoder.js';
import { quotasOfPoll } from '../decode/plan.js';
import type { Channel } from './channel.js';
import type { WorkingLevers } from './working-levers.js';

const PATIENCE_MS = 10_000;
/** On a plan, the reply may wait for the provider's usage page. Resting this many times as long keeps that cheap. */
const REST_FACTOR = 50;

/** Exact tokens and dollars between requests, sub-agents included; the stream has them only when a turn ends. */
export class LiveUsage {
  private restUntil = 0;

  constructor(
    private readonly host: Pick<Host, 'emit'>,
    private readonly channel: Channel,
    private readonly decoder: Decoder,
    private readonly levers: WorkingLevers,
  ) {}

  /** Before the first request, the totals are what a resumed conversation brings along. */
  async start(): Promise<void> {
    const table = await this.read();
    if (table) this.decoder.totals.startFrom(table);
  }

  async poll(): Promise<void> {
    const table = await this.read();
    if (table) this.decoder.totals.poll(table, { conversation: this.decoder.conversations.session, ts: undefined });
  }

  private async read(): Promise<JsonObject | undefined> {
    const asked = performance.now();
    if (!this.levers.has('meter') || asked < this.restUntil) return undefined;
    const reply = await this.channel.request({ subtype: 'get_usage', skip_behaviors: true }, PATIENCE_MS);
    const table = reply.ok ? asObject(asObject(reply.body.session)?.model_usage) : undefined;
    if (!reply.ok || !table) {
      this.levers.giveUp(['meter'], `does not report its usage (${reply.ok ? 'unknown format' : reply.error})`);
      return undefined;
    }
    if (reply.body.rate_limits_available) this.restUntil = asked + REST_FACTOR * (performance.now() - asked);
    for (const quota of quotasOfPoll(asObject(reply.body.rate_limits) ?? {})) this.host.emit(quota);
    return table;
  }
}
