import type { Host, LineVerdict, Session, Visibility } from '../../protocol/bridge.js';
import type { AgentEvent } from '../../protocol/events.js';
import { asAmount, asObject, asString, isObject, type JsonObject } from '../../protocol/json.js';
import { parseRung } from '../../protocol/rungs.js';
import { parseRunCommand, type RunCommand, resumeCommand } from './command.js';
import { readFailure } from './failure.js';
import { goesOn, stepUsage, toolCall, toolResult } from './parts.js';
import { readSettings } from './settings.js';

export const GAPS = {
  title: 'OpenCode does not report the request that titles a conversation; --title avoids it',
  subagent: "OpenCode's output leaves out the requests of sub-agents; add --steer",
  unfinished: 'A step ended before OpenCode reported its usage',
  unreported: 'The provider reported no usage for a step',
} as const;

const PART_LINES = new Set<unknown>(['step_start', 'step_finish', 'tool_use', 'text', 'reasoning']);
const MAX_HELD_CALLS = 64;
const JSON_OUTPUT: Visibility = {
  usage: 'request',
  steps: true,
  runningTools: false,
  cost: true,
  remedy: 'add --steer',
};
const TEXT_OUTPUT: Visibility = {
  usage: 'none',
  steps: false,
  runningTools: false,
  remedy: 'add --steer, or give OpenCode --format json',
};

export function isStreamLine(line: JsonObject): boolean {
  if (typeof line.sessionID !== 'string') return false;
  return line.type === 'error' ? isObject(line.error) : PART_LINES.has(line.type) && isObject(line.part);
}

/** Reads the output of `opencode run --format json`. */
export function observeStream(host: Host): Session {
  const run = parseRunCommand(host.command);
  const reader = new StreamReader(host, run);
  return {
    visibility: run && !run.json ? TEXT_OUTPUT : JSON_OUTPUT,
    decode: (line) => reader.decode(line),
    finish: () => reader.finish(),
    resumeCommand: (conversation, prompt) => resumeCommand(run, conversation, prompt),
  };
}

class StreamReader {
  private conversation: string | undefined;
  private ts: number | undefined;
  /** OpenCode prints a step's tools before its usage. They are held, so that the step is whole when it is judged. */
  private tools: JsonObject[] = [];
  private phase: 'idle' | 'in_step' | 'between_steps' = 'idle';
  private wasDenied = false;

  constructor(
    private readonly host: Host,
    private readonly run: RunCommand | undefined,
  ) {}

  decode(line: JsonObject): LineVerdict {
    if (!isStreamLine(line)) return 'foreign';
    this.ts = asAmount(line.timestamp);
    if (line.sessionID !== this.conversation) this.enter(String(line.sessionID));
    const part = asObject(line.part) ?? {};
    if (line.type === 'step_start') this.startStep();
    else if (line.type === 'step_finish') this.finishStep(part);
    else if (line.type === 'tool_use') this.holdTool(part);
    else if (line.type === 'error') this.fail(line.error);
    else if (line.type === 'text') {
      const text = asString(part.text);
      if (text?.trim() && part.synthetic !== true) this.emit({ type: 'message', text });
    }
    return 'known';
  }

  finish(): void {
    this.releaseTools();
    if (this.phase === 'between_steps' && this.wasDenied) {
      // OpenCode ends the run at a refused permission, with no line to say so.
      this.emit({ type: 'end', ok: false, error: "OpenCode's permissions refused a tool call" });
    } else if (this.phase !== 'idle') this.emit({ type: 'gap', reason: GAPS.unfinished });
    this.phase = 'idle';
  }

  private enter(conversation: string): void {
    this.releaseTools();
    const { run } = this;
    const isFirst = this.conversation === undefined;
    this.conversation = conversation;
    if (isFirst) this.emit({ type: 'hello', agent: 'opencode', pinned_model: run?.pinned });
    // A resumed conversation keeps its own model and title, whatever the settings say.
    const settings = run && !run.resumes ? readSettings(this.host, run) : undefined;
    this.emit({ type: 'conversation', model: run?.pinned ? parseRung(run.pinned).model : settings?.model });
    if (isFirst && run?.prompt) this.emit({ type: 'goal', text: run.prompt });
    if (settings?.makesTitles && !run?.titled) this.emit({ type: 'gap', reason: GAPS.title });
  }

  private startStep(): void {
    this.abandonStep();
    this.phase = 'in_step';
    this.wasDenied = false;
  }

  private finishStep(part: JsonObject): void {
    const usage = stepUsage(part);
    this.emit(usage ?? { type: 'step' });
    if (!usage) this.emit({ type: 'gap', reason: GAPS.unreported });
    this.phase = goesOn(part, this.tools.length > 0) ? 'between_steps' : 'idle';
    this.releaseTools();
    if (this.phase === 'idle') this.emit({ type: 'end', ok: true });
  }

  private abandonStep(): void {
    if (this.phase === 'in_step') this.emit({ type: 'gap', reason: GAPS.unfinished });
    this.releaseTools();
  }

  private holdTool(part: JsonObject): void {
    if (this.tools.push(part) > MAX_HELD_CALLS) this.releaseTools();
  }

  private releaseTools(): void {
    if (this.tools.length === 0) return;
    for (const call of this.tools.map(toolCall)) {
      this.emit(call);
      if (call.kind === 'delegate') this.emit({ type: 'gap', reason: GAPS.subagent });
    }
    for (const result of this.tools.map(toolResult)) {
      this.emit(result);
      this.wasDenied ||= result.denied === true;
    }
    this.tools = [];
  }

  private fail(error: unknown): void {
    this.abandonStep();
    this.phase = 'idle';
    const { kind, detail } = readFailure(error);
    if (kind !== 'aborted' && kind !== 'overflow') {
      const cause = kind === 'unavailable' ? 'model_unavailable' : undefined;
      this.emit({ type: 'outcome', ok: false, transient: kind === 'transient', cause, detail });
    }
    this.emit({ type: 'end', ok: false, error: detail });
  }

  private emit(event: AgentEvent): void {
    event.ts = this.ts;
    event.conversation = this.conversation;
    this.host.emit(event);
  }
}
