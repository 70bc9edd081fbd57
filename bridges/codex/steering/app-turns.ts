import type { SteeringHost } from '../../../protocol/bridge.js';
import type { AgentEvent, EventOf } from '../../../protocol/events.js';
import { asObject, type JsonObject } from '../../../protocol/json.js';
import type { AppLink } from './app-link.js';
import { ClientTurn, onRung } from './client-turn.js';
import type { HookedSession } from './hooked-session.js';

/** The turns in progress. It ends one and starts the next on another model so that the client sees a single turn. */
export class AppTurns {
  /** The parameters of each thread's last `turn/start` from the client. Sub-agents have none. */
  readonly started = new Map<string, JsonObject>();
  private readonly turns = new Map<string, ClientTurn>();

  constructor(
    private readonly host: SteeringHost,
    private readonly link: AppLink,
    private readonly session: HookedSession,
  ) {}

  get(thread: string | undefined): ClientTurn | undefined {
    return thread === undefined ? undefined : this.turns.get(thread);
  }

  begin(thread: string, id: string): void {
    const turn = this.turns.get(thread);
    if (this.session.helm(thread).isCompacting) turn?.continueAs(id);
    else if (turn?.inSeam) this.closeSeam(turn, id);
    else this.turns.set(thread, new ClientTurn(id));
  }

  interrupt(threadId: string, turnId: string, prompt: string | undefined): void {
    const turn = this.turns.get(threadId);
    if (turn) turn.sequel = prompt;
    if (turn && prompt) this.openSeam(turn);
    void this.link.request('turn/interrupt', { threadId, turnId });
  }

  openSeam(turn: ClientTurn): void {
    if (!turn.inSeam) this.link.hold();
    turn.inSeam = true;
  }

  /** `end` is the event that the controller gets if the work does not go on. */
  async complete(thread: string, end: EventOf<'end'>): Promise<void> {
    const turn = this.turns.get(thread);
    this.session.ended(thread, turn?.inSeam === true);
    const helm = this.session.helm(thread);
    // A compaction is a turn of its own, whose end comes here again.
    const compacts = turn?.inSeam && !this.session.pilot.isStopping && helm.takeCompaction();
    if (compacts && (await this.link.request('thread/compact/start', { threadId: thread }))) return;
    if (turn && helm.isCompacting) {
      await helm.compacted(end.ok ? undefined : (end.error ?? 'Codex did not compact'));
      turn.sequel = helm.takePrompt();
    }
    const text = turn?.inSeam ? (turn.sequel ?? (await helm.goOn('step'))) : undefined;
    if (!turn || !text || this.session.pilot.isStopping) return this.finish(thread, end);
    const rung = helm.takeRung();

    const { outputSchema, collaborationMode, effort } = this.started.get(thread) ?? {};
    const params = { threadId: thread, input: [{ type: 'text', text }], outputSchema, collaborationMode, effort };
    turn.expectPrompt(text);
    const started = await this.link.request('turn/start', rung ? onRung(params, rung) : params);
    if (asObject(started?.turn)?.id === undefined) this.finish(thread, end);
  }

  /** The server exits at the end of its input, and takes the commands that still run with it. */
  leaveIfStopped(): void {
    if (this.session.pilot.isStopping && this.turns.size === 0) this.host.endInput();
  }

  private closeSeam(turn: ClientTurn, serverId: string): void {
    turn.continueAs(serverId);
    turn.inSeam = false;
    this.link.release();
  }

  private finish(thread: string, end: AgentEvent): void {
    const turn = this.turns.get(thread);
    this.turns.delete(thread);
    this.session.ended(thread, false);
    this.host.emit(end);
    if (turn?.inSeam) {
      for (const line of turn.withheld) this.host.print(turn.forClient(line));
      this.link.release();
    }
    this.leaveIfStopped();
  }
}
