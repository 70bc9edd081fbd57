import type { AgentEvent, EventOf } from '../../../protocol/events.js';
import { asString, type JsonObject } from '../../../protocol/json.js';
import type { Fork } from './fork.js';
import { goesOn, stepUsage, toolCall, toolResult } from './parts.js';

const GAPS = {
  title: (title: string) => `${title} does not report the request that titles a conversation; --title avoids it`,
  subagent: (title: string) => `${title}'s output leaves out the requests of sub-agents; add --steer`,
  unfinished: (title: string) => `A step ended before ${title} reported its usage`,
  unreported: () => 'The provider reported no usage for a step',
};

const MAX_HELD_CALLS = 64;

/** Turns the parts of one conversation's messages into events. They come from stdout or from the plugin. */
export class StepLog {
  phase: 'idle' | 'requested' | 'in_step' | 'between_steps' = 'idle';
  /** OpenCode's permissions refused a call of the last step. It then ends the run, with nothing to say so. */
  wasDenied = false;
  /** The model of the request in flight, when it is known. */
  model: string | undefined;
  /** OpenCode gives a step's tools before its usage. They are held, so that the step is whole when it is judged. */
  private finished: JsonObject[] = [];
  private readonly announced = new Set<unknown>();

  constructor(
    public fork: Fork,
    private readonly emit: (event: AgentEvent) => void,
  ) {}

  read(part: JsonObject): void {
    if (part.type === 'step-start') this.startStep();
    else if (part.type === 'step-finish') this.finishStep(part);
    else if (part.type === 'tool') {
      if (this.finished.push(part) > MAX_HELD_CALLS) this.releaseTools();
    } else if (part.type === 'text' && part.synthetic !== true) {
      const text = asString(part.text);
      if (text?.trim()) this.emit({ type: 'message', text });
    }
  }

  /** Shows a call that is about to run. */
  announce(part: JsonObject): EventOf<'tool'> {
    const call = toolCall(part);
    this.announced.add(call.id);
    this.emit(call);
    return call;
  }

  /** Says that some usage will never be reported. */
  gap(kind: keyof typeof GAPS): void {
    this.emit({ type: 'gap', reason: GAPS[kind](this.fork.title) });
  }

  /** The step in flight, if any, will not finish. */
  abandon(): void {
    if (this.phase === 'in_step') this.gap('unfinished');
    this.releaseTools();
    this.phase = 'idle';
  }

  private startStep(): void {
    this.abandon();
    this.phase = 'in_step';
    this.wasDenied = false;
  }

  private finishStep(part: JsonObject): void {
    const usage = stepUsage(part, this.model);
    this.emit(usage ?? { type: 'step' });
    if (!usage) this.gap('unreported');
    this.phase = goesOn(part, this.finished.length > 0) ? 'between_steps' : 'idle';
    this.releaseTools();
  }

  private releaseTools(): void {
    if (this.finished.length === 0) return;
    for (const part of this.finished) if (!this.announced.delete(part.callID)) this.emit(toolCall(part));
    for (const result of this.finished.map(toolResult)) {
      this.emit(result);
      this.wasDenied ||= result.denied === true;
    }
    this.finished = [];
  }
}
