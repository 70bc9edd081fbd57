import type { Launch, LineVerdict, Session, SteeringHost, Visibility } from '../../protocol/bridge.js';
import type { Lever } from '../../protocol/capabilities.js';
import { asObject, asString, type JsonObject } from '../../protocol/json.js';
import { Pilot } from '../kit/pilot.js';
import { Connection } from './connection.js';
import { Control } from './control.js';
import type { Dialect } from './dialects.js';
import { LEVERS } from './levers.js';
import { visibilityOf } from './observe.js';
import { SteeredTurn, type Steering } from './steered-turn.js';

/** Relays the connection, and takes each of the editor's prompts through a `SteeredTurn`. */
export class SteeredConnection implements Session, Steering {
  readonly interactive = true;
  readonly visibility: Visibility;
  readonly launch: Launch;
  readonly control: Control;
  readonly pilot: Pilot;
  private readonly connection: Connection;
  /** By session. */
  private readonly turns = new Map<unknown, { turn: SteeredTurn; done: Promise<void> }>();

  constructor(readonly host: SteeringHost) {
    this.connection = new Connection(host);
    this.pilot = new Pilot(host, 'The agent', LEVERS);
    this.control = new Control(host, this.pilot);
    this.visibility = visibilityOf(this.connection);
    this.launch = { command: host.command, stdin: 'relay', stdout: 'filter' };
  }

  get levers(): readonly Lever[] {
    return this.pilot.levers;
  }

  get dialect(): Dialect {
    return this.connection.dialect;
  }

  input(line: JsonObject): LineVerdict {
    const verdict = this.connection.fromEditor(line);
    const params = asObject(line.params);
    const session = asString(params?.sessionId);
    const active = this.turns.get(session)?.turn;
    if (line.method === 'session/cancel' || line.method === 'session/close') active?.abandon();
    if (line.method === '$/cancel_request') this.turnOf(params?.requestId)?.abandon();
    if (line.method !== 'session/prompt' || verdict !== 'known' || session === undefined) return verdict;
    // What a second prompt means in mid-turn is up to the agent, so aac keeps out of both.
    if (active) {
      active.abandon();
      return verdict;
    }
    this.connection.takeOver(line.id);
    const turn = new SteeredTurn(line, this.connection.conversation(session), this);
    if (this.pilot.isStopping) turn.abandon();
    this.turns.set(session, { turn, done: turn.run().then((response) => this.answerEditor(session, response)) });
    return 'hidden';
  }

  decode(line: JsonObject): LineVerdict {
    if (line.method === undefined) {
      if (this.control.own.answer(line.id, line)) return 'hidden';
      const turn = this.turnOf(line.id);
      turn?.answered(line);
      if (turn) return 'hidden';
    } else if (line.method === 'session/request_permission') {
      if (this.turns.get(asObject(line.params)?.sessionId)?.turn.claimsPermission()) {
        this.host.send({ jsonrpc: '2.0', id: line.id, result: { outcome: { outcome: 'cancelled' } } });
        return 'hidden';
      }
    }
    return this.connection.fromAgent(line);
  }

  inputEnded(): boolean {
    // A prompt that is still held has to reach the agent before the end of its input does.
    void Promise.all([...this.turns.values()].map(({ turn }) => turn.started)).then(() => {
      for (const { turn } of this.turns.values()) turn.abandon();
      this.host.endInput();
    });
    return true;
  }

  stop(): boolean {
    this.pilot.stop();
    for (const { turn } of this.turns.values()) turn.cancel();
    if (this.turns.size === 0) this.host.endInput();
    return true;
  }

  async exited(): Promise<undefined> {
    this.control.own.close();
    const turns = [...this.turns.values()];
    for (const { turn } of turns) {
      turn.abandon();
      turn.answered();
    }
    await Promise.all(turns.map(({ done }) => done));
    return undefined;
  }

  finish(): void {
    this.connection.finish();
  }

  private turnOf(requestId: unknown): SteeredTurn | undefined {
    for (const { turn } of this.turns.values()) if (turn.request.id === requestId) return turn;
    return undefined;
  }

  private answerEditor(session: string, response: JsonObject | undefined): void {
    this.turns.delete(session);
    if (response) this.host.print(`${JSON.stringify(response)}\n`);
    if (this.pilot.isStopping && this.turns.size === 0) this.host.endInput();
  }
}
