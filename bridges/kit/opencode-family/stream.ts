import type { Host, LineVerdict, Session, Visibility } from '../../../protocol/bridge.js';
import type { AgentEvent } from '../../../protocol/events.js';
import { asAmount, asObject, isObject, type JsonObject } from '../../../protocol/json.js';
import { parseRung } from '../../../protocol/rungs.js';
import type { CommandLine } from '../command-line.js';
import { parseRunCommand, pinnedRung, RESUME, resumeCommand } from './command.js';
import { denied, readFailure } from './failure.js';
import { type Fork, isKiloLine, KILO } from './fork.js';
import { readSettings } from './settings.js';
import { StepLog } from './step-log.js';

const PART_LINES = new Set<unknown>(['step_start', 'step_finish', 'tool_use', 'text', 'reasoning']);
const JSON_OUTPUT: Visibility = {
  usage: 'request',
  steps: true,
  runningTools: false,
  cost: true,
  remedy: 'add --steer',
};

export function isStreamLine(line: JsonObject): boolean {
  if (typeof line.sessionID !== 'string') return false;
  return line.type === 'error'
    ? isObject(line.error) || typeof line.error === 'string'
    : PART_LINES.has(line.type) && isObject(line.part);
}

/** Reads the output of `opencode run --format json`. */
export function observeStream(fork: Fork, host: Host): Session {
  const run = parseRunCommand(fork, host.command);
  const reader = new StreamReader(fork, host, run);
  const remedy = `add --steer, or give ${fork.title} --format json`;
  const textOutput: Visibility = { usage: 'none', steps: false, runningTools: false, remedy };
  return {
    visibility: run && run.value('--format') !== 'json' ? textOutput : JSON_OUTPUT,
    get bridge() {
      return reader.fork.name;
    },
    decode: (line) => reader.decode(line),
    finish: () => reader.finish(),
    resumeCommand: (conversation, prompt) => resumeCommand(reader.fork, run, conversation, prompt),
  };
}

class StreamReader {
  private conversation: string | undefined;
  private ts: number | undefined;
  private readonly steps: StepLog;

  constructor(
    fork: Fork,
    private readonly host: Host,
    private readonly run: CommandLine | undefined,
  ) {
    this.steps = new StepLog(fork, (event) => this.emit(event));
  }

  get fork(): Fork {
    return this.steps.fork;
  }

  decode(line: JsonObject): LineVerdict {
    if (!isStreamLine(line)) return 'foreign';
    this.ts = asAmount(line.timestamp);
    if (line.sessionID !== this.conversation) this.enter(String(line.sessionID));
    if (!this.run && this.fork !== KILO && isKiloLine(line)) {
      this.steps.fork = KILO;
      this.emit({ type: 'hello', agent: KILO.name });
    }
    if (line.type === 'error') this.fail(line.error);
    else this.read(asObject(line.part) ?? {});
    return 'known';
  }

  finish(): void {
    const { phase, wasDenied } = this.steps;
    this.steps.abandon();
    if (phase !== 'between_steps') return;
    if (wasDenied) this.emit(denied(this.fork));
    // The output does not show a request until its answer begins, so one may have been in flight.
    else this.steps.gap('unfinished');
  }

  private enter(conversation: string): void {
    this.finish();
    const { run } = this;
    const [pinned, prompt] = [pinnedRung(run), run?.words.slice(1).join(' ')];
    const isFirst = this.conversation === undefined;
    this.conversation = conversation;
    if (isFirst) this.emit({ type: 'hello', agent: this.fork.name, pinned_model: pinned });
    // A resumed conversation keeps its own model and title, whatever the settings say.
    const settings = isFirst && run && !run.has(...RESUME) ? readSettings(this.fork, this.host, run) : undefined;
    this.emit({ type: 'conversation', model: pinned ? parseRung(pinned).model : settings?.model });
    if (isFirst && prompt) this.emit({ type: 'goal', text: prompt });
    if (settings?.makesTitles && !run?.has('--title')) this.steps.gap('title');
  }

  private read(part: JsonObject): void {
    this.steps.read(part);
    if (part.tool === 'task') this.steps.gap('subagent');
    if (part.type === 'step-finish' && this.steps.phase === 'idle') this.emit({ type: 'end', ok: true });
  }

  private fail(error: unknown): void {
    this.steps.abandon();
    const { outcome, detail } = readFailure(error);
    if (outcome) this.emit(outcome);
    this.emit({ type: 'end', ok: false, error: detail });
  }

  private emit(event: AgentEvent): void {
    // Every event is made for this call, so it needs no copy.
    event.ts = this.ts;
    event.conversation = this.conversation;
    this.host.emit(event);
  }
}
