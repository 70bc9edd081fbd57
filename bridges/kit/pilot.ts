import type { Host, SteeringHost } from '../../protocol/bridge.js';
import type { Lever } from '../../protocol/capabilities.js';
import { type Controls, Helm } from './helm.js';

const PATIENCE_MS = 600_000;

export type PilotHost = Pick<SteeringHost, 'emit' | 'warn' | 'decide' | 'ladder'>;

/** One steered run of a harness: the levers that still work, and a helm for each of its conversations. */
export class Pilot {
  /** The run must end. */
  isStopping = false;
  /** The ID of the conversation that the user started, for a harness that names it only after the first decision. */
  main: string | undefined;
  private readonly helms = new Map<string | undefined, Helm>();

  constructor(
    readonly host: PilotHost,
    /** What a warning calls the harness. */
    readonly title: string,
    public levers: readonly Lever[],
  ) {}

  has(lever: Lever): boolean {
    return this.levers.includes(lever);
  }

  /** The helm of a conversation, by default the main one. The controls count when it is first asked for. */
  helm(id?: string, controls?: Controls): Helm {
    const key = id === this.main ? undefined : id;
    const helm = this.helms.get(key) ?? new Helm(this, { conversation: () => key ?? this.main, ...controls });
    this.helms.set(key, helm);
    return helm;
  }

  /** Goes on without levers that turn out not to work, and says so once. The harness is the subject of `reason`. */
  giveUp(reason: string, levers = this.levers): void {
    const lost = levers.filter((lever) => this.has(lever));
    if (lost.length === 0) return;
    this.levers = this.levers.filter((lever) => !lost.includes(lever));
    const rest = this.levers.length > 0 ? `goes on without these levers: ${lost.join(', ')}` : 'only observes it';
    this.host.warn(`${this.title} ${reason}, so aac ${rest}.`);
  }

  /** For `Session.stop`: whether the harness's next question will end it. */
  stop(): boolean {
    this.isStopping = true;
    return this.has('stop');
  }

  /** Fails open, for work that holds the harness outside `serveHooks`: an error or a hang gives `undefined`. */
  async attempt<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), PATIENCE_MS).unref();
    });
    try {
      return await Promise.race([work(), late]);
    } catch (error) {
      this.host.warn(`Steering ${this.title} failed, and it goes on by itself: ${error}`);
      return undefined;
    } finally {
      clearTimeout(timer);
    }
  }

  /** No more requests will come. */
  finish(): void {
    for (const helm of this.helms.values()) helm.endTurn();
  }
}

/** What `steer` gives for a command that it cannot attach to. */
export function observeOnly(host: Pick<Host, 'warn'>, title: string, reason: string): undefined {
  host.warn(`aac only observes ${title}, because ${reason}.`);
  return undefined;
}
