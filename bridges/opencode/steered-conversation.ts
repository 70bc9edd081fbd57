import { isModelAction } from '../../protocol/actions.js';
import type { SteeringHost } from '../../protocol/bridge.js';
import type { Lever } from '../../protocol/capabilities.js';
import type { Decision } from '../../protocol/decision.js';
import type { AgentEvent, DecisionRequest, ReceiptStatus } from '../../protocol/events.js';
import { asObject, asObjects, asString, type JsonObject } from '../../protocol/json.js';
import type { Catalog } from './catalog.js';
import { DENIED, type Failure, readFailure } from './failure.js';
import { GO_ON, type ModelChoice, type Order } from './reports.js';
import { GAPS, StepLog } from './step-log.js';

/** OpenCode picks a step's model without waiting for the plugin, so one request may still go to the old one. */
const REQUESTS_BEFORE_SWITCH = 1;
const MAX_FALLBACKS = 16;

export type RunHost = Pick<SteeringHost, 'emit' | 'warn' | 'decide'>;

export interface RunState {
  readonly host: RunHost;
  readonly catalog: Catalog;
  readonly isStopping: boolean;
  giveUp(lever: Lever): void;
}

/** A decision that OpenCode's next request has yet to confirm. */
interface Pending {
  decision: Decision;
  use?: ModelChoice;
  misses: number;
}

/** Turns the plugin's reports on one session into events, and aac's decisions into orders. */
export class SteeredConversation {
  private readonly steps = new StepLog((event) => this.emit(event));
  private current: ModelChoice | undefined;
  /** What the user's prompt asked for. Its variant holds on every rung that names no effort. */
  private asked: ModelChoice | undefined;
  private pending: Pending[] = [];
  private stop: Decision | undefined;
  private failure: Failure | undefined;
  /** The model has changed, and the new one has not answered yet. */
  private isUntried = false;
  /** The next prompt is aac's own, and this is its order. */
  private resumption: Order | undefined;

  constructor(
    readonly id: string,
    private readonly isSubagent: boolean,
    private readonly run: RunState,
  ) {}

  async handle(report: JsonObject): Promise<Order> {
    for (const earlier of asObjects(report.earlierParts)) this.steps.read(earlier);
    const part = asObject(report.part) ?? {};
    const detail = asString(report.detail);
    if (report.report === 'part') return this.read(part);
    if (report.report === 'tool') return this.beforeTool(part);
    if (report.report === 'request') return this.beforeRequest(report);
    if (report.report === 'prompt') return this.beforePrompt(report);
    if (report.report === 'error') this.fail(readFailure(report.error, this.isUntried));
    if (report.report === 'retry') this.emit({ type: 'outcome', ok: false, transient: true, detail });
    if (report.report === 'switch_failed') this.refuse('switch', detail);
    return {};
  }

  /** The turn is over. Gives the prompt with which aac wants it to go on, or else emits its end. */
  async conclude(succeeded: boolean, mayGoOn: boolean): Promise<string | undefined> {
    const { failure, steps } = this;
    const isFinal = succeeded && !failure && steps.phase === 'idle';
    const canRecover = failure?.outcome?.cause !== undefined;
    if (mayGoOn && (isFinal || canRecover)) {
      const order = await this.decide({ point: isFinal ? 'final' : 'step' });
      if (order.use || (isFinal && order.text)) {
        this.resumption = order;
        return order.text ?? GO_ON;
      }
    }
    if (failure) this.emit({ type: 'end', ok: false, error: failure.detail });
    else if (isFinal) this.emit({ type: 'end', ok: true });
    else if (steps.wasDenied) this.emit({ type: 'end', ok: false, error: DENIED });
    return undefined;
  }

  finish(): void {
    if (this.steps.phase === 'requested') this.emit({ type: 'gap', reason: GAPS.unfinished });
    this.steps.abandon();
    for (const { decision } of this.pending.splice(0)) this.receipt(decision, 'advisory', 'No request followed');
  }

  private async beforePrompt(report: JsonObject): Promise<Order> {
    const { resumption } = this;
    this.resumption = undefined;
    this.failure = undefined;
    if (resumption) return { use: resumption.use ?? this.current };
    this.asked = choiceIn(report);
    this.emit({ type: 'goal', text: unquote(asString(report.text) ?? '') });
    return this.isSubagent ? {} : this.decide({ point: 'start' });
  }

  private beforeRequest(report: JsonObject): Order {
    if (report.agent === 'title') {
      this.emit({ type: 'gap', reason: GAPS.title });
      return {};
    }
    if (this.stop || this.run.isStopping) {
      if (this.stop) this.receipt(this.stop, 'applied');
      this.stop = undefined;
      return { stop: true };
    }
    const used = choiceIn(report);
    this.failure = undefined;
    this.steps.model = used.model;
    // From here on tokens may be spent, though no part has come yet.
    this.steps.phase = 'requested';
    if (report.lostNote === true) this.refuse('nudge', 'OpenCode did not let the plugin add to the request');
    if (report.agent !== 'compaction') this.confirm(used);
    return {};
  }

  private async beforeTool(part: JsonObject): Promise<Order> {
    const { name, kind } = this.steps.announce(part);
    const requests: DecisionRequest[] = [{ point: 'tool', needs: name }];
    if (kind === 'delegate') requests.push({ point: 'subagent' });
    for (const request of requests) {
      const decision = await this.run.host.decide({ ...request, conversation: this.id });
      if (!decision.veto) continue;
      this.receipt(decision, 'applied');
      return { veto: decision.message ?? `aac refused this call: ${decision.reason}` };
    }
    return {};
  }

  private async read(part: JsonObject): Promise<Order> {
    this.steps.read(part);
    if (part.type !== 'step-finish') return {};
    this.isUntried = false;
    if (this.steps.phase === 'between_steps') return this.decide({ point: 'step' });
    if (this.isSubagent) this.emit({ type: 'end', ok: true });
    return {};
  }

  private fail(failure: Failure): void {
    this.failure = failure;
    this.steps.abandon();
    if (failure.outcome) this.emit(failure.outcome);
  }

  /** Asks again after each rung that OpenCode does not have, which walks the chain of fallbacks. */
  private async decide(request: DecisionRequest, triesLeft = MAX_FALLBACKS): Promise<Order> {
    const decision = await this.run.host.decide({ ...request, conversation: this.id });
    const { action, resource, message: text } = decision;
    if (action === 'STOP') {
      this.stop = decision;
      return {};
    }
    const use = isModelAction(action) && resource ? this.run.catalog.choose(resource, this.asked) : undefined;
    if (use && 'problem' in use) {
      this.run.host.warn(use.problem);
      this.receipt(decision, 'refused', use.problem);
      this.emit({ type: 'outcome', ok: false, cause: 'model_unavailable', decision: decision.id, detail: use.problem });
      return triesLeft > 0 ? this.decide(request, triesLeft - 1) : {};
    }
    const expected = this.pending.findLast((each) => each.use)?.use ?? this.current;
    if (use || text) this.pending.push({ decision, use, misses: 0 });
    return { use: use && !isSame(use, expected) ? use : undefined, text };
  }

  private confirm(used: ModelChoice): void {
    const confirmed = this.pending.filter(({ use }) => !use || isSame(use, used));
    this.pending = this.pending.filter((each) => !confirmed.includes(each));
    if (!isSame(used, this.current)) {
      this.isUntried = this.current !== undefined;
      this.current = used;
      this.emit({ type: 'conversation', model: confirmed.findLast(({ use }) => use)?.decision.resource ?? used.model });
    }
    for (const { decision } of confirmed) this.receipt(decision, 'applied');
    for (const each of this.pending) each.misses++;
    const misses = this.pending.at(-1)?.misses ?? 0;
    if (misses > REQUESTS_BEFORE_SWITCH) this.refuse('switch', `OpenCode stayed on ${used.model}`);
  }

  private refuse(lever: 'switch' | 'nudge', detail: string | undefined): void {
    const refused = this.pending.filter(({ use }) => (use ? 'switch' : 'nudge') === lever);
    this.pending = this.pending.filter((each) => !refused.includes(each));
    for (const { decision } of refused) this.receipt(decision, 'refused', detail);
    this.run.giveUp(lever);
  }

  private receipt(decision: Decision, status: ReceiptStatus, detail?: string): void {
    this.emit({ type: 'receipt', decision: decision.id, status, detail });
  }

  private emit(event: AgentEvent): void {
    this.run.host.emit({ ...event, conversation: this.id });
  }
}

function choiceIn(report: JsonObject): ModelChoice {
  return { model: asString(report.model) ?? '', variant: asString(report.variant) };
}

function isSame(a: ModelChoice, b: ModelChoice | undefined): boolean {
  return a.model === b?.model && a.variant === b.variant;
}

/** `opencode run` puts quotes around an argument that has a space. */
function unquote(text: string): string {
  return /^"(.*)"$/s.exec(text)?.[1]?.replaceAll('\\"', '"') ?? text;
}
