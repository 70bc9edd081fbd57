import { asObjects, asString, type JsonObject } from '../../../protocol/json.js';
import { parseRung, type Rung } from '../../../protocol/rungs.js';
import type { Move } from '../../kit/helm.js';
import { withoutContextSize } from '../decode/model-names.js';
import type { Reply } from './channel.js';
import type { Basics } from './parts.js';

const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'];
const FAMILIES = ['haiku', 'sonnet', 'opus', 'fable'];

/** The model and effort of the main conversation. */
export class Rungs {
  readonly current: Partial<Rung>;
  private readonly aliases = new Map<string, string>();
  private readonly probed = new Set<string>();

  constructor(
    private readonly parts: Basics,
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
    const before = this.current.effort;
    const refuse = (why: string, lacksModel?: boolean): Move => {
      return { status: 'refused', detail: `Claude Code did not switch to ${id}: ${why}`, lacksModel };
    };
    if (effort && !EFFORTS.includes(effort)) return refuse(`it has no effort "${effort}"`);
    const effortRefusal = effort === before ? undefined : await this.setEffort(effort);
    if (effortRefusal) return refuse(effortRefusal);
    const reply = model === this.current.model ? undefined : await this.setModel(model);
    if (!reply || reply.ok) return { status: 'applied' };
    // Half a rung is one that nobody decided on.
    if (effort !== before) await this.setEffort(before);
    return refuse(reply.error, reply.code === 'not_found');
  }

  private async setEffort(effort: string | undefined): Promise<string | undefined> {
    const { channel, pilot } = this.parts;
    if (!pilot.has('effort')) return 'the effort cannot be changed';
    const settings = { effortLevel: effort ?? this.usersEffort ?? null };
    const reply = await channel.request({ subtype: 'apply_flag_settings', settings });
    if (reply.ok) this.current.effort = effort;
    else if (isUnsupported(reply)) pilot.giveUp(`cannot change its effort (${reply.error})`, ['effort']);
    return reply.ok ? undefined : reply.error;
  }

  private async setModel(model: string): Promise<Reply> {
    const { host, channel, decoder, pilot, traffic } = this.parts;
    const name = this.familyOf(model) ?? model;
    traffic.noteSwitch(name);
    const reply = await channel.request({ subtype: 'set_model', model: name });
    if (!reply.ok) {
      if (isUnsupported(reply)) pilot.giveUp(`cannot change its model (${reply.error})`, ['switch']);
      return reply;
    }
    this.current.model = model;
    decoder.justSwitched = true;
    const id = withoutContextSize(asString(reply.body.model) ?? this.resolve(model));
    host.emit({ type: 'conversation', conversation: pilot.main, model: id });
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
