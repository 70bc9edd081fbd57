import type { SteeringHost } from '../../../protocol/bridge.js';
import { asObjects, asString, type JsonObject } from '../../../protocol/json.js';
import { parseRung, type Rung } from '../../../protocol/rungs.js';
import type { Decoder } from '../decode/decoder.js';
import { withoutContextSize } from '../decode/model-names.js';
import type { Channel, Reply } from './channel.js';
import type { Traffic } from './traffic.js';
import type { WorkingLevers } from './working-levers.js';

export interface Move {
  /** Why the rung is not in use. */
  refusal?: string;
  /** The provider does not have the model. */
  unavailable?: boolean;
  changedEffort?: boolean;
}

interface Parts {
  host: SteeringHost;
  channel: Channel;
  decoder: Decoder;
  levers: WorkingLevers;
  traffic: Traffic;
}

const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'];
const FAMILIES = ['haiku', 'sonnet', 'opus', 'fable'];

/** The model and effort of the main conversation. */
export class Rungs {
  private current: Partial<Rung>;
  private readonly aliases = new Map<string, string>();
  private readonly probed = new Set<string>();

  constructor(
    private readonly parts: Parts,
    model: string | undefined,
    /** What the user's `--effort` set, which a rung without an effort goes back to. */
    private readonly usersEffort: string | undefined,
  ) {
    this.current = { model };
  }

  /** Takes the models that an `initialize` reply offers, and gives the full ID behind each short name. */
  learn(reply: JsonObject): Record<string, string> {
    for (const offer of asObjects(reply.models)) {
      const [alias, id] = [asString(offer.value), asString(offer.resolvedModel)];
      if (alias && id) this.aliases.set(alias, withoutContextSize(id));
    }
    return Object.fromEntries(this.aliases);
  }

  resolve(model: string): string {
    return this.aliases.get(model) ?? withoutContextSize(model);
  }

  /** The short name that means exactly this model. The `Agent` tool takes no other. */
  familyOf(model: string): string | undefined {
    return FAMILIES.find((family) => family === model || this.aliases.get(family) === model);
  }

  isCurrent(id: string): boolean {
    const { model, effort } = parseRung(id);
    return model === this.current.model && effort === this.current.effort;
  }

  async moveTo(id: string): Promise<Move> {
    const { model, effort } = parseRung(id);
    const changedEffort = effort !== this.current.effort;
    if (effort && !EFFORTS.includes(effort)) return { refusal: `Claude Code has no effort "${effort}"` };
    if (changedEffort && !this.parts.levers.has('effort')) return { refusal: 'the effort cannot be changed' };
    const before = this.current.effort;
    const effortRefusal = changedEffort ? await this.setEffort(effort) : undefined;
    if (effortRefusal) return { refusal: effortRefusal };
    const reply = model === this.current.model ? undefined : await this.setModel(model);
    if (!reply || reply.ok) return { changedEffort };
    // Half a rung is one that nobody decided on.
    if (changedEffort) await this.setEffort(before);
    return { refusal: reply.error, unavailable: reply.code === 'not_found' };
  }

  private async setEffort(effort: string | undefined): Promise<string | undefined> {
    const settings = { effortLevel: effort ?? this.usersEffort ?? null };
    const reply = await this.parts.channel.request({ subtype: 'apply_flag_settings', settings });
    if (reply.ok) this.current.effort = effort;
    else if (isUnsupported(reply)) this.parts.levers.giveUp(['effort'], `cannot change its effort (${reply.error})`);
    return reply.ok ? undefined : reply.error;
  }

  private async setModel(model: string): Promise<Reply> {
    const { host, channel, decoder, levers, traffic } = this.parts;
    const name = this.familyOf(model) ?? model;
    traffic.noteSwitch(name);
    const reply = await channel.request({ subtype: 'set_model', model: name });
    if (!reply.ok) {
      if (isUnsupported(reply)) levers.giveUp(['switch'], `cannot change its model (${reply.error})`);
      return reply;
    }
    this.current.model = model;
    decoder.justSwitched = true;
    const id = withoutContextSize(asString(reply.body.model) ?? this.resolve(model));
    host.emit({ type: 'conversation', conversation: decoder.conversations.session, model: id });
    if (name.includes('-') && !this.aliases.has(name) && !this.probed.has(name)) {
      this.probed.add(name);
      host.emit({ type: 'gap', reason: `Claude Code checks ${name} with a one-token request that it does not report` });
    }
    return reply;
  }
}

function isUnsupported({ code, error }: Reply & { ok: false }): boolean {
  return code === 'unsupported_request' || code === 'timeout' || error.startsWith('Unsupported control request');
}
