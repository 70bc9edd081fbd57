import { type Context, type Span, SpanKind, SpanStatusCode, type Tracer, trace } from '@opentelemetry/api';
import type { Summary } from '../../../protocol/summary.js';
import type { Logged } from '../../controller/log.js';
import { type Charge, UNNAMED_MODEL } from '../../controller/meter.js';
import type { Entry } from '../../supervisor/loop/observer.js';
import { type Run, steadyClock } from '../../supervisor/loop/run.js';
import { chatAttributes, decisionAttributes, summaryAttributes } from './attributes.js';

/** A harness may report a request again with better figures, so this many stay open for that. */
const OPEN_REQUESTS = 32;
/** Some streams never finish some calls. */
const OPEN_CALLS = 256;

interface Request {
  charge: Charge;
  startedAt: number;
}

/** One run as spans: the agent, and under it each request and tool call. Decisions are events on the agent's. */
export class RunSpans {
  /** The context in which the run's span is the parent. */
  readonly context: Context;
  readonly #agent: Span;
  readonly #requests = new Map<string, Request>();
  readonly #calls = new Map<string, Span>();
  /** A stream shows when a request ended. It is taken to have begun when the agent last had what it needed. */
  #readyAt = steadyClock();

  constructor(
    private readonly tracer: Tracer,
    private readonly run: Run,
    parent: Context,
    private readonly withContent: boolean,
  ) {
    const attributes = { 'gen_ai.operation.name': 'invoke_agent', 'aac.run': run.id };
    this.#agent = tracer.startSpan('invoke_agent', { attributes, startTime: new Date(this.#readyAt) }, parent);
    this.context = trace.setSpan(parent, this.#agent);
  }

  logged({ event, seq, charge, made, receipt, latencyMs }: Entry): void {
    if (charge) this.#charged(charge, seq);
    if (event.type === 'tool') this.#startCall(event);
    if (event.type === 'tool_result') this.#endCall(event);
    if (charge || made?.asked || event.type === 'tool_result' || event.type === 'goal') this.#readyAt = event.ts;
    if (made) this.#agent.addEvent('aac.decision', decisionAttributes(made, latencyMs), new Date(event.ts));
    if (receipt) {
      const attributes = { 'aac.decision.seq': receipt.seq, 'aac.receipt.status': receipt.status };
      this.#agent.addEvent('aac.receipt', attributes, new Date(event.ts));
    }
  }

  end(summary: Summary): void {
    const now = new Date(steadyClock());
    for (const request of this.#requests.values()) this.#sendRequest(request);
    for (const call of this.#calls.values()) call.setAttribute('aac.unfinished', true).end(now);
    const { offered, goal } = this.run.state;
    const name = offered.agent ?? (summary.understood ? summary.bridge : undefined);
    if (name) this.#agent.updateName(`invoke_agent ${name}`).setAttribute('gen_ai.agent.name', name);
    if (goal && this.withContent) this.#agent.setAttribute('aac.goal', goal);
    if (summary.status !== 'completed') this.#agent.setStatus({ code: SpanStatusCode.ERROR });
    this.#agent.setAttributes(summaryAttributes(summary)).end(now);
  }

  #charged(charge: Charge, seq: number): void {
    const key = `${charge.account}\n${charge.request ?? `\n${seq}`}`;
    this.#requests.set(key, { charge, startedAt: this.#requests.get(key)?.startedAt ?? this.#readyAt });
    for (const [oldest, request] of this.#requests) {
      if (this.#requests.size <= OPEN_REQUESTS) break;
      this.#requests.delete(oldest);
      this.#sendRequest(request);
    }
  }

  #sendRequest({ charge, startedAt }: Request): void {
    const name = charge.model === UNNAMED_MODEL ? 'chat' : `chat ${charge.model}`;
    const options = { kind: SpanKind.CLIENT, attributes: chatAttributes(charge), startTime: new Date(startedAt) };
    this.tracer.startSpan(name, options, this.context).end(new Date(charge.ts));
  }

  #startCall({ ts, conversation, id, name, kind, preview }: Logged<'tool'>): void {
    const attributes = {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': name,
      'gen_ai.tool.call.id': id === undefined ? undefined : String(id),
      'gen_ai.conversation.id': conversation ?? this.run.state.mainId,
      'gen_ai.tool.call.arguments': this.withContent ? preview : undefined,
      'aac.tool.kind': kind,
    };
    const key = this.#callKey(conversation, id);
    const [oldest = key] = this.#calls.size >= OPEN_CALLS ? this.#calls.keys() : [];
    for (const abandoned of new Set([key, oldest])) {
      this.#calls.get(abandoned)?.setAttribute('aac.unfinished', true).end(new Date(ts));
      this.#calls.delete(abandoned);
    }
    const options = { attributes, startTime: new Date(ts) };
    this.#calls.set(key, this.tracer.startSpan(`execute_tool ${name}`, options, this.context));
  }

  #endCall({ ts, conversation, id, ok, denied, exit_code, preview }: Logged<'tool_result'>): void {
    const key = this.#callKey(conversation, id);
    const span = this.#calls.get(key);
    if (span === undefined) return;
    this.#calls.delete(key);
    if (ok === false || denied)
      span.setAttribute('error.type', denied ? 'denied' : 'tool_error').setStatus({ code: SpanStatusCode.ERROR });
    span
      .setAttributes({
        'aac.tool.exit_code': exit_code,
        'gen_ai.tool.call.result': this.withContent ? preview : undefined,
      })
      .end(new Date(ts));
  }

  #callKey(conversation: string | undefined, id: string | number | undefined): string {
    return `${conversation === this.run.state.mainId ? '' : (conversation ?? '')}\n${id}`;
  }
}
