import { randomUUID } from 'node:crypto';
import type { EventOf } from '../../../protocol/events.js';
import { asCount, asObject, asString } from '../../../protocol/json.js';
import { parseRung } from '../../../protocol/rungs.js';
import { type Tokens, toTokens, totalTokens } from '../../../protocol/tokens.js';
import { blamesModel, classifyFailure, failureEvent } from '../failure.js';
import type { Helm } from '../helm.js';
import { Pilot, type PilotHost } from '../pilot.js';
import { AacStopError } from './stop-error.js';

export interface Reply {
  tokens: Tokens;
  text: string;
  /** The calls that the SDK will run before its next request. */
  calls: (Omit<EventOf<'tool'>, 'type'> & { id: string })[];
}

/** A prompt, and the requests and tool calls up to its answer. To aac it is one conversation. */
export class Turn {
  readonly helm: Helm;
  private isTroubled = false;

  constructor(private readonly host: PilotHost) {
    const conversation = randomUUID();
    this.helm = new Pilot(host, 'The agent', ['meter', 'switch', 'nudge', 'veto', 'stop']).helm(conversation, {
      isOn: (rung) => rung === this.helm.rung,
      switch: ({ resource }) =>
        host.ladder.includes(resource)
          ? { status: 'applied' }
          : { status: 'advisory', detail: `the agent was not given ${resource}` },
    });
  }

  get rung(): string {
    return this.helm.rung ?? this.host.ladder[0] ?? '';
  }

  /** Chooses the rung of the next request, or throws if there may be none. */
  async ask(): Promise<void> {
    await this.helm.ask('step');
    const reason = this.helm.takeStop();
    if (reason === undefined) return;
    const error = new AacStopError(reason);
    this.end(error.message);
    throw error;
  }

  replied({ tokens, text, calls }: Reply): void {
    const { helm } = this;
    const usage = { type: 'usage', model: parseRung(this.rung).model, request: randomUUID(), ...tokens } as const;
    helm.emit(usage);
    helm.replied();
    if (totalTokens(tokens) === 0) helm.emit({ type: 'gap', reason: 'a reply came with no usage' });
    if (this.isTroubled) helm.emit({ type: 'outcome', ok: true });
    this.isTroubled = false;
    if (text) helm.emit({ type: 'message', text });
    for (const call of calls) helm.emit({ type: 'tool', ...call });
    // The SDK may make no further request. The repeat counts nothing, and says that none is owed its usage.
    if (calls.length > 0) helm.emit(usage);
    else this.end();
  }

  /** Tells whether another model could go on. */
  failed(error: unknown): boolean {
    const { message, status, statusCode = status, code } = asObject(error) ?? {};
    const httpStatus = typeof statusCode === 'number' && statusCode >= 400 ? statusCode : undefined;
    const detail = asString(message) ?? String(error);
    const failure = classifyFailure({ detail, status: httpStatus, code: asString(code) });
    const outcome = failureEvent(failure, this.helm.isUntried);
    if (httpStatus === undefined) this.helm.emit({ type: 'gap', reason: 'a request ended before its usage came' });
    if (outcome) this.helm.emit(outcome);
    this.isTroubled ||= outcome !== undefined;
    this.helm.repeatMessage();
    this.helm.emit({ type: 'end', ok: false, error: detail });
    return blamesModel(outcome);
  }

  private end(error?: string): void {
    this.helm.endTurn();
    this.helm.emit({ type: 'end', ok: error === undefined, error });
  }
}

/** Every SDK counts the cache within its input, and reasoning within its output. */
export function disjointTokens(
  counts: Record<'prompt' | 'cache_read' | 'cache_write' | 'output' | 'reasoning', unknown>,
): Tokens {
  const [cache_read, cache_write] = [asCount(counts.cache_read), asCount(counts.cache_write)];
  const input = Math.max(0, asCount(counts.prompt) - cache_read - cache_write);
  return toTokens({
    input,
    cache_read,
    cache_write,
    output: asCount(counts.output),
    reasoning: asCount(counts.reasoning),
  });
}
