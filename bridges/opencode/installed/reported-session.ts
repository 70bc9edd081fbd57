import type { Decision } from '../../../protocol/decision.js';
import type { AgentEvent, DecisionRequest } from '../../../protocol/events.js';
import { fallbackDecision } from '../../../protocol/fallback.js';
import type { HookPlace } from '../../../protocol/hooks.js';
import { OPENCODE } from '../../kit/opencode-family/fork.js';
import type { Order, Payload } from '../../kit/opencode-family/reports.js';
import { SteeredRun } from '../../kit/opencode-family/steered-run.js';
import type { PluginAnswer, PluginMessage } from './message.js';

export interface Outlets {
  /** It never rejects, and gives `{}` when aac cannot be reached. */
  callHook(message: PluginMessage): Promise<PluginAnswer>;
  tell(text: string): void;
}

/** One session of the user's, with its sub-agents. Events wait for the next question, so a step costs one hook. */
export class ReportedSession {
  private readonly events: AgentEvent[] = [];
  private sent: Promise<unknown> = Promise.resolve();
  private readonly run = new SteeredRun(OPENCODE, {
    ladder: [],
    // The hook writes the receipts.
    emit: (event) => void (event.type === 'receipt' || this.events.push(event)),
    warn: (text) => this.outlets.tell(`aac: ${text}`),
    decide: (request) => this.decide(request),
  });

  constructor(
    private readonly id: string,
    private readonly cwd: string,
    private readonly outlets: Outlets,
  ) {}

  async handle(payload: Payload): Promise<Order> {
    // A stop ends only its turn: the user may lift the limit and go on.
    if (payload.report === 'prompt' && payload.session === this.id) this.run.pilot.isStopping = false;
    const order = await this.run.handle(payload);
    if (payload.report === 'idle' && payload.session === this.id) {
      await this.run.root?.conclude(true, false);
      await this.send('work');
    }
    return order;
  }

  async close(): Promise<void> {
    this.run.finish();
    await this.send('exit');
  }

  private async decide(question: DecisionRequest): Promise<Decision> {
    const goOn = fallbackDecision('hook', 'no_objection');
    if (question.point === 'tool' || question.point === 'subagent') return goOn;
    const { stop, message } = await this.send(question.point === 'start' ? 'prompt' : 'work', question);
    return stop ? { ...goOn, action: 'STOP' } : { ...goOn, message };
  }

  private async send(moment: HookPlace['moment'], question?: DecisionRequest): Promise<PluginAnswer> {
    const message = { session: this.id, cwd: this.cwd, moment, events: this.events.splice(0), question };
    const answered = this.sent.then(() => this.outlets.callHook(message));
    this.sent = answered;
    const answer = await answered;
    for (const text of [answer.warnings, answer.stop]) if (text) this.outlets.tell(text);
    return answer;
  }
}
