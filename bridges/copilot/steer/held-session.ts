import type { AgentEvent, EventOf } from '../../../protocol/events.js';
import { asObject, asString, type JsonObject } from '../../../protocol/json.js';
import { GO_ON } from '../../kit/helm.js';
import { within } from '../../kit/hook-program.js';
import { Reporter } from '../../kit/plugins/reporter.js';
import { callOf, createCalls, endCall, track } from '../calls.js';
import { CopilotDecoder, createMemory } from '../decoder.js';
import type { CopilotSession } from './extension-api.js';
import { arrangeTurn } from './next-turn.js';

/** A call that ends the turn may wait for the hook that is being held. */
const INTERRUPT_MS = 500;

/** One session inside Copilot: its events go to aac, and its hooks wait for aac's answers. */
export class HeldSession {
  private readonly reporter: Reporter;
  private readonly calls = createCalls();
  private rung: string | undefined;
  /** Until a hook has run, nothing shows that aac can hold Copilot. */
  private isHeld = false;
  private isEndingTurn = false;
  private end: EventOf<'end'> | undefined;

  constructor(
    private readonly session: CopilotSession,
    socket: string,
  ) {
    const decoder = new CopilotDecoder((event) => this.take(event), createMemory(session.sessionId));
    this.reporter = new Reporter(socket, { session: session.sessionId, cwd: undefined });
    session.on((event) => {
      decoder.decode(event);
      if (this.isHeld && this.reporter.events.length > 0) void this.reporter.send();
    });
  }

  async answer(hook: JsonObject): Promise<JsonObject | undefined> {
    const conversation = asString(hook.session_id) ?? this.session.sessionId;
    const isMain = conversation === this.session.sessionId;
    switch (hook.hook_event_name) {
      case 'UserPromptSubmit':
        return this.isHeld ? undefined : this.begin(hook);
      case 'PreToolUse':
        return this.beforeTool(hook, conversation);
      case 'PostToolUse':
      case 'PostToolUseFailure': {
        const isLast = endCall(this.calls, hook, (event) => this.take(event));
        return isLast && !this.isEndingTurn ? this.step(conversation) : undefined;
      }
      case 'Stop':
        return isMain ? this.conclude() : undefined;
      case 'SessionEnd':
        // A turn that fails has no hook of its own.
        if (this.end?.ok === false) await this.conclude();
        await this.reporter.send();
    }
    return undefined;
  }

  /** The first rung is on Copilot's command line already. */
  private async begin({ prompt, cwd }: JsonObject): Promise<JsonObject> {
    const conversation = this.session.sessionId;
    this.isHeld = true;
    this.reporter.events.push(
      { type: 'conversation', conversation, cwd: asString(cwd) },
      { type: 'goal', conversation, text: asString(prompt) ?? '' },
    );
    const { stop, rung, message } = await this.reporter.send({ question: { point: 'start' } });
    this.rung = rung;
    return stop ? { decision: 'block', reason: `aac: ${stop}` } : { additionalContext: message };
  }

  private async beforeTool(hook: JsonObject, conversation: string): Promise<JsonObject> {
    // No hook follows a call that was denied.
    const step = this.calls.unasked.has(conversation) ? await this.step(conversation) : {};
    // A hook gives a tool the name that it has in Claude Code.
    const names = new Set([callOf(this.calls, hook)?.name, asString(hook.tool_name)]);
    const use = { names: [...names].flatMap((name) => name ?? []), subagent: subagentOf(hook, names) };
    const { refusal, stop } = await this.reporter.send({ question: { point: 'tool', conversation }, use });
    if (stop) await this.endTurn(() => this.session.abort());
    return refusal ? { permissionDecision: 'deny', permissionDecisionReason: refusal } : step;
  }

  private async step(conversation: string): Promise<JsonObject> {
    this.calls.unasked.delete(conversation);
    const { stop, message, rung } = await this.reporter.send({ question: { point: 'step', conversation } });
    const staysOn = conversation !== this.session.sessionId || (rung ?? this.rung) === this.rung;
    if (stop) await this.endTurn(() => this.session.abort());
    if (stop || staysOn) return { additionalContext: message };
    await this.goOn(message ?? GO_ON, rung);
    await this.endTurn(() => this.session.rpc.interruptMainTurn({}));
    return {};
  }

  private async conclude(): Promise<undefined> {
    const { end = { type: 'end', conversation: this.session.sessionId, ok: true } } = this;
    const { stop, message, rung } = await this.reporter.send({ question: { point: 'final' } });
    this.end = undefined;
    if (message && !stop) await this.goOn(message, rung);
    else this.reporter.events.push(end);
    await this.reporter.send();
  }

  private async goOn(prompt: string, rung: string | undefined): Promise<void> {
    await arrangeTurn(this.session, prompt, rung === this.rung ? undefined : rung);
    this.rung = rung;
  }

  private async endTurn(end: () => Promise<unknown>): Promise<void> {
    this.isEndingTurn = true;
    await within(INTERRUPT_MS, end());
  }

  private take(event: AgentEvent): void {
    if (event.type === 'usage') this.isEndingTurn = false;
    if (!track(this.calls, event)) return;
    // aac's own abort is no failure, and its prompts are no goals.
    if (event.type === 'goal' || (this.isEndingTurn && (event.type === 'outcome' || event.type === 'end'))) return;
    if (event.type === 'end') this.end = event;
    else this.reporter.events.push(event);
  }
}

function subagentOf({ tool_input }: JsonObject, names: Set<string | undefined>): string | undefined {
  return names.has('task') ? asString(asObject(tool_input)?.agent_type) : undefined;
}
