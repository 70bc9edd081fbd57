import type { SteeringHost } from '../../../protocol/bridge.js';
import type { AgentEvent } from '../../../protocol/events.js';
import { asObject, asString, type JsonObject } from '../../../protocol/json.js';
import type { AppLink } from './app-link.js';
import { ClientTurn, onRung } from './client-turn.js';
import type { Pilot, Restart } from './pilot.js';

/** The turns in progress. It ends one and starts the next on another model so that the client sees a single turn. */
export class AppTurns {
  /** The parameters of each thread's last `turn/start` from the client. Sub-agents have none. */
  readonly started = new Map<string, JsonObject>();
  private readonly turns = new Map<string, ClientTurn>();
  private readonly restarts = new Map<string, Restart>();

  constructor(
    private readonly host: SteeringHost,
    private readonly link: AppLink,
    private readonly pilot: Pilot,
  ) {}

  get(thread: string | undefined): ClientTurn | undefined {
    return thread === undefined ? undefined : this.turns.get(thread);
  }

  begin(thread: string, id: string): void {
    const turn = this.turns.get(thread);
    if (turn?.inSeam) this.closeSeam(turn, id);
    else this.turns.set(thread, new ClientTurn(id));
  }

  interrupt(threadId: string, turnId: string, restart: Restart | undefined): void {
    const turn = this.turns.get(threadId);
    if (restart && turn) {
      this.restarts.set(threadId, restart);
      this.openSeam(turn);
    }
    this.link.request('turn/interrupt', { threadId, turnId });
  }

  openSeam(turn: ClientTurn): void {
    if (!turn.inSeam) this.link.hold();
    turn.inSeam = true;
  }

  /** `end` is the event that the controller gets if the work does not go on. */
  async complete(thread: string, end: AgentEvent): Promise<void> {
    const turn = this.turns.get(thread);
    this.pilot.ended(thread, turn?.inSeam === true);
    const restart = turn?.inSeam ? (this.restarts.get(thread) ?? (await this.pilot.recover(thread))) : undefined;
    this.restarts.delete(thread);
    if (!turn || !restart || this.pilot.stopping) return this.finish(thread, end);

    const { outputSchema, collaborationMode, effort } = this.started.get(thread) ?? {};
    const input = [{ type: 'text', text: restart.prompt }];
    const params = onRung({ threadId: thread, input, outputSchema, collaborationMode, effort }, restart.rung);
    turn.expectPrompt(restart.prompt);
    this.link.request('turn/start', params, ({ result }) => {
      if (asString(asObject(asObject(result)?.turn)?.id) === undefined) this.finish(thread, end);
    });
  }

  /** The server exits at the end of its input, and takes the commands that still run with it. */
  leaveIfStopped(): void {
    if (this.pilot.stopping && this.turns.size === 0) this.host.endInput();
  }

  private closeSeam(turn: ClientTurn, serverId: string): void {
    turn.continueAs(serverId);
    turn.inSeam = false;
    this.link.release();
  }

  private finish(thread: string, end: AgentEvent): void {
    const turn = this.turns.get(thread);
    this.turns.delete(thread);
    this.pilot.ended(thread, false);
    this.host.emit(end);
    if (turn?.inSeam) {
      for (const line of turn.withheld) this.host.print(turn.forClient(line));
      this.link.release();
    }
    this.leaveIfStopped();
  }
}
