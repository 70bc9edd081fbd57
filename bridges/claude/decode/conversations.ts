import { asString, asTime, type JsonObject } from '../../../protocol/json.js';
import { Recent } from '../../kit/recent.js';
import type { Emit, Place } from './place.js';

/** Tells the session from its sub-agents, and announces each before its first event. */
export class Conversations {
  session: string | undefined;
  private readonly agents = new Recent<true>();
  private readonly callers = new Recent<string | undefined>();
  private readonly agentsByCall = new Recent<string>();

  constructor(private readonly emit: Emit) {}

  /** Streams write `session_id` and `agent_id`; transcripts write `sessionId` and `agentId`. */
  locate(line: JsonObject): Place {
    const ts = asTime(line.timestamp ?? line.written_at);
    const session = asString(line.sessionId ?? line.session_id);
    if (session && session !== this.session) {
      this.session = session;
      this.emit({ type: 'conversation', conversation: session, ts, cwd: asString(line.cwd) });
    }
    const call = asString(line.parent_tool_use_id);
    const agent =
      line.isSidechain === true
        ? (asString(line.agentId) ?? `${this.session}:sidechain`)
        : (asString(line.agent_id) ?? (call && (this.agentsByCall.get(call) ?? call)));
    if (agent) this.start(agent, call, ts);
    return { conversation: agent || this.session, ts };
  }

  isMain(place: Place): boolean {
    return place.conversation === this.session;
  }

  has(agent: string): boolean {
    return this.agents.has(agent);
  }

  /** A conversation has made a tool call that will start a sub-agent. */
  delegate(call: string, caller: Place): void {
    this.callers.set(call, caller.conversation);
  }

  start(agent: string, call: string | undefined, ts: number | undefined): void {
    if (this.agents.has(agent)) return;
    this.agents.set(agent, true);
    if (call) this.agentsByCall.set(call, agent);
    this.emit({ type: 'conversation', conversation: agent, ts, parent: this.callers.get(call ?? '') ?? this.session });
  }
}
