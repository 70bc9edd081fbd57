import type { Decision } from '../../../protocol/decision.js';
import type { EventOf } from '../../../protocol/events.js';
import { fallbackDecision } from '../../../protocol/fallback.js';
import { createContext } from '../../runs/context.js';
import { type FedRun, openFedRun } from '../../runs/fed-run.js';
import { loadSettings, type SettingsPlace } from '../../settings/load.js';
import { type LedgerPort, startLedgerWorker } from '../../store/ledger-port.js';
import { messageOf, SetupError } from '../../system/setup-error.js';

type Offers = Pick<EventOf<'hello'>, 'models' | 'tools'>;

export interface Question extends Offers {
  goal?: string;
  needs?: string;
}

/** Keeps one run for each goal that an agent asks about, from its first question on. */
export class Advisor {
  #current?: { goal: string | undefined; fed: FedRun };
  #offers: Offers = {};
  #ledger?: LedgerPort;

  constructor(private readonly place: SettingsPlace) {}

  /** This is the boundary at which aac fails open: the agent is told to go on, and why. */
  async decide({ goal, needs, models, tools }: Question): Promise<Decision & { error?: string }> {
    this.#offers = { models: models ?? this.#offers.models, tools: tools ?? this.#offers.tools };
    try {
      const fed = await this.#runFor(goal);
      if (models ?? tools) fed.emit({ type: 'hello', models, tools });
      return await fed.decide({ needs });
    } catch (error) {
      return { ...fallbackDecision('aac-0', 'aac_failed'), error: messageOf(error) };
    }
  }

  report(outcome: Omit<EventOf<'outcome'>, 'type'>): { run: string } {
    const fed = this.#current?.fed;
    if (fed === undefined) throw new SetupError('there is no decision to report on; call aac_controller_decide first');
    fed.emit({ ...outcome, type: 'outcome' });
    return { run: fed.run.id };
  }

  async close(): Promise<void> {
    await this.#endRun();
    await this.#ledger?.('close', undefined);
  }

  async #runFor(goal: string | undefined): Promise<FedRun> {
    if (this.#current && (goal === undefined || goal === this.#current.goal)) return this.#current.fed;
    await this.#endRun();
    const loaded = await loadSettings(this.place);
    this.#ledger ??= startLedgerWorker(loaded.home);
    const context = await createContext(loaded, { ...this.place, ledger: this.#ledger });
    // This run sees neither the agent's spend nor its pace, so a limit on one run would judge the wrong thing.
    const { max_daily_cost } = context.config.limits;
    const config = { ...context.config, limits: max_daily_cost === undefined ? {} : { max_daily_cost } };
    const fed = await openFedRun({ ...context, config }, { source: 'mcp' });
    this.#current = { goal, fed };
    fed.emit({ type: 'hello', ...this.#offers });
    if (goal !== undefined) fed.emit({ type: 'goal', text: goal });
    return fed;
  }

  async #endRun(): Promise<void> {
    const ending = this.#current?.fed.close();
    this.#current = undefined;
    await ending;
  }
}
