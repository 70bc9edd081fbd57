import type { Command } from '../../../protocol/bridge.js';
import type { Decision } from '../../../protocol/decision.js';
import type { DecisionRequest } from '../../../protocol/events.js';
import { fallbackDecision } from '../../../protocol/fallback.js';
import { OPENCODE } from '../../kit/opencode-family/fork.js';
import type { Order, Payload } from '../../kit/opencode-family/reports.js';
import { SteeredRun } from '../../kit/opencode-family/steered-run.js';
import { Reporter } from '../../kit/plugins/reporter.js';

/** One session of the user's, with its sub-agents. */
export class ReportedSession {
  private readonly reporter: Reporter;
  private readonly run: SteeredRun;

  constructor(
    private readonly id: string,
    cwd: string,
    hook: Command,
    tell: (text: string) => void,
  ) {
    this.reporter = new Reporter(hook, { session: id, cwd }, tell);
    this.run = new SteeredRun(OPENCODE, {
      ladder: [],
      // The hook writes the receipts.
      emit: (event) => void (event.type === 'receipt' || this.reporter.events.push(event)),
      warn: (text) => tell(`aac: ${text}`),
      decide: (request) => this.decide(request),
    });
  }

  async handle(payload: Payload): Promise<Order> {
    // A stop ends only its turn: the user may lift the limit and go on.
    if (payload.report === 'prompt' && payload.session === this.id) this.run.pilot.isStopping = false;
    const order = await this.run.handle(payload);
    if (payload.report === 'idle' && payload.session === this.id) {
      await this.run.root?.conclude(true, false);
      await this.reporter.send();
    }
    return order;
  }

  async close(): Promise<void> {
    this.run.finish();
    await this.reporter.send({}, 'exit');
  }

  private async decide(question: DecisionRequest): Promise<Decision> {
    const goOn = fallbackDecision('hook', 'no_objection');
    if (question.point === 'tool' || question.point === 'subagent') return goOn;
    const { stop, message } = await this.reporter.send({ question });
    return stop ? { ...goOn, action: 'STOP' } : { ...goOn, message };
  }
}
