import type { Host } from '../../../protocol/bridge.js';
import { asObject, type JsonObject } from '../../../protocol/json.js';
import type { Decoder } from '../decode/decoder.js';
import { quotasOfPoll } from '../decode/plan.js';
import type { Channel } from './channel.js';
import type { WorkingLevers } from './working-levers.js';

const PATIENCE_MS = 10_000;

/** Exact tokens and dollars between requests, sub-agents included; the stream has them only when a turn ends. */
export class LiveUsage {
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
    if (!this.levers.has('meter')) return undefined;
    const reply = await this.channel.request({ subtype: 'get_usage', skip_behaviors: true }, PATIENCE_MS);
    const table = reply.ok ? asObject(asObject(reply.body.session)?.model_usage) : undefined;
    if (!reply.ok || !table) {
      this.levers.giveUp(['meter'], `does not report its usage (${reply.ok ? 'unknown format' : reply.error})`);
      return undefined;
    }
    for (const quota of quotasOfPoll(asObject(reply.body.rate_limits) ?? {})) this.host.emit(quota);
    return table;
  }
}
