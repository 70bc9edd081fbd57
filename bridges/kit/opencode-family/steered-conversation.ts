import { asObject, asObjects, asString, type JsonObject } from '../../../protocol/json.js';
import { blamesModel, retried } from '../failure.js';
import type { Helm, Move } from '../helm.js';
import type { Pilot } from '../pilot.js';
import type { Catalog } from './catalog.js';
import { denied, type Failure, readFailure } from './failure.js';
import type { Fork } from './fork.js';
import type { ModelChoice, Order } from './reports.js';
import { StepLog } from './step-log.js';

/** OpenCode picks a step's model without waiting for the plugin, so one request may still go to the old one. */
const REQUESTS_BEFORE_SWITCH = 1;

/** Turns the plugin's reports on one session into events, and aac's decisions into orders. */
export class SteeredConversation {
  private readonly helm: Helm;
  private readonly steps: StepLog;
  private current: ModelChoice | undefined;
  /** What the user's prompt asked for. Its variant holds on every rung that names no effort. */
  private asked: ModelChoice | undefined;
  /** The switch that OpenCode's next request has yet to confirm. */
  private wanted: { use: ModelChoice; misses: number } | undefined;
  private failure: Failure | undefined;
  /** The next prompt is aac's own. */
  private isResuming = false;
  /** The turn must be aborted, so that a new one can begin on the wanted model. */
  private mustRestart = false;

  constructor(
    private readonly fork: Fork,
    readonly id: string,
    private readonly isSubagent: boolean,
    private readonly pilot: Pilot,
    private readonly catalog: Catalog,
  ) {
    this.steps = new StepLog(fork, (event) => this.helm.emit(event));
    this.helm = pilot.helm(id, {
      isOn: (rung) => !this.wanted && isSame(catalog.choose(rung, this.asked), this.current),
      switch: ({ resource }) => this.switchTo(resource),
    });
  }

  async handle(report: JsonObject): Promise<Order> {
    for (const earlier of asObjects(report.earlierParts)) this.steps.read(earlier);
    const part = asObject(report.part) ?? {};
    if (report.report === 'part') return this.read(part);
    if (report.report === 'tool') return this.beforeTool(part);
    if (report.report === 'request') return this.beforeRequest(report);
    if (report.report === 'prompt') return this.beforePrompt(report);
    if (report.report === 'error') this.fail(readFailure(report.error, this.helm.isUntried));
    if (report.report === 'retry') this.helm.emit(retried(asString(report.detail)));
    if (report.report === 'switch_failed') this.refuse('switch', asString(report.detail));
    return {};
  }

  /** The turn is over. Gives the prompt with which aac wants it to go on, or else emits its end. */
  async conclude(succeeded: boolean, mayGoOn: boolean): Promise<string | undefined> {
    const { failure, steps, helm } = this;
    const isFinal = succeeded && !failure && steps.phase === 'idle';
    const asks = mayGoOn && (isFinal || blamesModel(failure?.outcome));
    let prompt: string | undefined;
    if (mayGoOn && this.mustRestart) prompt = helm.takePrompt();
    else if (asks) prompt = await helm.goOn(isFinal ? 'final' : 'step');
    this.mustRestart = false;
    this.isResuming = prompt !== undefined;
    if (this.isResuming) return prompt;
    if (failure) helm.emit({ type: 'end', ok: false, error: failure.detail });
    else if (isFinal) helm.emit({ type: 'end', ok: true });
    else if (steps.wasDenied) helm.emit(denied(this.fork));
    return undefined;
  }

  finish(): void {
    if (this.steps.phase === 'requested') this.steps.gap('unfinished');
    this.steps.abandon();
  }

  private async beforePrompt(report: JsonObject): Promise<Order> {
    const { isResuming } = this;
    this.isResuming = false;
    this.failure = undefined;
    if (isResuming) return { use: this.wanted?.use ?? this.current };
    this.asked = choiceIn(report);
    this.helm.emit({ type: 'goal', text: unquote(asString(report.text) ?? '') });
    return this.isSubagent ? {} : this.decide('start');
  }

  private beforeRequest(report: JsonObject): Order {
    if (report.agent === 'title') {
      this.steps.gap('title');
      return {};
    }
    if (this.helm.takeStop() || this.pilot.isStopping || this.mustRestart) return { stop: true };
    const used = choiceIn(report);
    this.failure = undefined;
    this.steps.model = used.model;
    // From here on tokens may be spent, though no part has come yet.
    this.steps.phase = 'requested';
    if (report.lostNote === true) this.refuse('nudge', `${this.fork.title} did not let the plugin add to the request`);
    if (report.agent !== 'compaction') this.confirm(used);
    return {};
  }

  private async beforeTool(part: JsonObject): Promise<Order> {
    const { name, kind, input } = this.steps.announce(part);
    const subagent = kind === 'delegate' ? (asString(asObject(input)?.subagent_type) ?? name) : undefined;
    return { veto: (await this.helm.beforeTool({ names: [name], kind, subagent })).refusal };
  }

  private async read(part: JsonObject): Promise<Order> {
    this.steps.read(part);
    if (part.type !== 'step-finish') return {};
    this.helm.replied();
    if (this.steps.phase === 'between_steps') return this.decide('step');
    if (this.isSubagent) this.helm.emit({ type: 'end', ok: true });
    return {};
  }

  private fail(failure: Failure): void {
    this.failure = failure;
    this.steps.abandon();
    if (failure.outcome) this.helm.emit(failure.outcome);
  }

  private async decide(point: 'start' | 'step'): Promise<Order> {
    const { moved } = await this.helm.ask(point);
    this.mustRestart = moved === true && point === 'step' && !this.fork.switchesInTurn;
    if (this.mustRestart) return {};
    return { use: moved ? this.wanted?.use : undefined, text: this.helm.takeMessage() };
  }

  private switchTo(rung: string): Move {
    if (this.isSubagent && !this.fork.switchesInTurn) {
      return { status: 'advisory', detail: `${this.fork.title} cannot resume a sub-agent on another model` };
    }
    const use = this.catalog.choose(rung, this.asked);
    if ('problem' in use) return { status: 'refused', detail: use.problem, lacksModel: true };
    this.wanted = { use, misses: 0 };
    return { status: 'sent' };
  }

  private confirm(used: ModelChoice): void {
    const { helm, wanted } = this;
    const isWanted = isSame(used, wanted?.use);
    if (!isSame(used, this.current)) helm.emit({ type: 'conversation', model: isWanted ? helm.rung : used.model });
    this.current = used;
    helm.confirm('nudge');
    if (isWanted) {
      helm.confirm('switch');
      this.wanted = undefined;
    } else if (wanted && ++wanted.misses > REQUESTS_BEFORE_SWITCH)
      this.refuse('switch', `${this.fork.title} stayed on ${used.model}`);
  }

  private refuse(lever: 'switch' | 'nudge', detail: string | undefined): void {
    if (lever === 'switch') this.wanted = undefined;
    this.helm.refuse(lever, detail);
    this.pilot.giveUp(`does not let aac ${lever} in this version`, [lever]);
  }
}

function choiceIn(report: JsonObject): ModelChoice {
  return { model: asString(report.model) ?? '', variant: asString(report.variant) };
}

function isSame(a: ReturnType<Catalog['choose']>, b: ModelChoice | undefined): boolean {
  return 'model' in a && a.model === b?.model && a.variant === b.variant;
}

/** `opencode run` puts quotes around an argument that has a space. */
function unquote(text: string): string {
  return /^"(.*)"$/s.exec(text)?.[1]?.replaceAll('\\"', '"') ?? text;
}
