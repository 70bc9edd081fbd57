import type { LineVerdict, SteeringHost } from '../../protocol/bridge.js';
import { asString, type JsonObject, valueAt } from '../../protocol/json.js';
import { parseRung } from '../../protocol/rungs.js';
import type { Move } from '../kit/helm.js';
import { OwnRequests } from '../kit/own-requests.js';
import type { Pilot } from '../kit/pilot.js';

const PATIENCE_MS = 30_000;
const UPDATE = 'droid.update_session_settings';

/** Stands between a JSON-RPC client and Droid, to choose the model of each turn and each step. */
export class Relay {
  readonly #requests = new OwnRequests();
  /** The client's requests wait in order behind a prompt whose model is not settled. */
  #queue: Promise<unknown> = Promise.resolve();
  #version: unknown;

  constructor(
    private readonly host: SteeringHost,
    private readonly pilot: Pilot,
    private readonly isWorking: () => boolean,
  ) {}

  async switchTo(rung: string): Promise<Move> {
    const { model, effort } = parseRung(rung);
    const request = { jsonrpc: '2.0', factoryApiVersion: this.#version, type: 'request', method: UPDATE };
    const params = { modelId: model, reasoningEffort: effort };
    const response = await this.#requests.ask((id) => this.host.send({ ...request, id, params }), PATIENCE_MS);
    if (response && !response.error) return { status: 'applied' };
    const reason = asString(valueAt(response, ['error', 'message'])) ?? 'it did not answer';
    return {
      status: 'refused',
      detail: `Droid did not switch to ${rung}: ${reason}`,
      lacksModel: response !== undefined,
    };
  }

  fromClient(line: JsonObject): LineVerdict {
    if (line.type !== 'request') return 'known';
    this.#version = line.factoryApiVersion;
    const chosen = line.method === UPDATE ? asString(valueAt(line, ['params', 'modelId'])) : undefined;
    if (chosen !== undefined) this.host.emit({ type: 'hello', pinned_model: chosen });
    this.#queue = this.#queue.then(async () => {
      if (line.method === 'droid.add_user_message' && !this.isWorking())
        await this.pilot.attempt(() => this.#start(line));
      if (!this.pilot.isStopping) this.host.send(line);
    });
    return 'hidden';
  }

  inputEnded(): boolean {
    void this.#queue.then(() => this.host.endInput());
    return true;
  }

  /** Whether a line of Droid's answers aac, and so is not for the client. */
  isOurs(line: JsonObject): boolean {
    return line.type === 'response' && this.#requests.answer(line.id, line);
  }

  close(): void {
    this.#requests.close();
  }

  async #start(line: JsonObject): Promise<void> {
    const helm = this.pilot.helm();
    helm.emit({ type: 'goal', text: asString(valueAt(line, ['params', 'text'])) ?? '' });
    await helm.ask('start');
    if (helm.takeStop()) this.host.endInput();
  }
}
