import type { SteeringHost } from '../../../protocol/bridge.js';
import { asObject, asString, type JsonObject } from '../../../protocol/json.js';
import { Recent } from '../../kit/recent.js';
import { textOf } from '../decode/tools.js';

/** Makes Claude Code say when it is idle. A result does not: background sub-agents start more turns after it. */
export const STATE_EVENTS = 'CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS';

/** What aac says to the model, and the lines that Claude Code prints only because aac is attached. */
export class Traffic {
  /** The user has sent an `initialize` of their own, and so expects the lines that a host gets. */
  userIsHost = false;
  /** A repeated `initialize` makes Claude Code list its background tasks again. */
  expectsTaskList = false;
  /** How many prompts have gone in, whoever wrote them. */
  turns = 0;
  /** The calls that aac, and not the user's permissions, kept from running. */
  readonly vetoed = new Recent<true>();
  private readonly said = new Recent<true>();
  private readonly switches = new Recent<true>();
  private blockedFinish = false;

  constructor(private readonly host: SteeringHost) {}

  say(text: string): void {
    this.said.set(text, true);
    this.host.send(promptLine(text));
  }

  hasSaid(text: string | undefined): boolean {
    return this.said.has(text ?? '');
  }

  noteSwitch(model: string): void {
    this.switches.set(model, true);
  }

  /** The output of a `Stop` hook that sends the model back to work. */
  blockFinish(reason: string): JsonObject {
    this.said.set(reason, true);
    this.blockedFinish = true;
    return { decision: 'block', reason };
  }

  isEcho(line: JsonObject): boolean {
    if (line.type === 'system') return this.isSystemEcho(line);
    if (line.type !== 'user' || !(line.isReplay || line.isSynthetic)) return false;
    const text = textOf(asObject(line.message)?.content);
    if (!text.startsWith('<local-command-stdout>Set model'))
      return this.hasSaid(text.replace(/^Stop hook feedback:\n/, ''));
    const model =
      asString(asObject(line.local_command_run)?.args) ?? [...this.switches.keys()].find((id) => text.includes(id));
    return this.switches.delete(model ?? '');
  }

  private isSystemEcho(line: JsonObject): boolean {
    switch (line.subtype) {
      case 'session_state_changed':
        return !this.host.env[STATE_EVENTS];
      case 'ui_invalidate':
        return !this.userIsHost;
      case 'background_tasks_changed': {
        const wasAskedFor = this.expectsTaskList;
        this.expectsTaskList = false;
        return wasAskedFor;
      }
      case 'notification':
        return this.blockedFinish && line.key === 'stop-hook-error';
      default:
        return false;
    }
  }
}

export function promptLine(content: string): JsonObject {
  return { type: 'user', message: { role: 'user', content }, parent_tool_use_id: null };
}
