import type { Command, SteeringHost } from '../../../protocol/bridge.js';
import type { Lever } from '../../../protocol/capabilities.js';
import type { AgentEvent } from '../../../protocol/events.js';
import { asObject, asString, type JsonObject } from '../../../protocol/json.js';
import { withContext } from '../../kit/command-hooks.js';
import { GO_ON, type Helm } from '../../kit/helm.js';
import { denyTool } from '../../kit/hook-output.js';
import { Pilot } from '../../kit/pilot.js';
import type { Invocation } from '../invocation.js';
import type { Attachment } from './attach.js';
import { HookedThread } from './hooked-thread.js';

/** What `exec` and the app server share: hooks hold Codex at the right moments, and tell of its work. */
export abstract class HookedSession {
  readonly pilot: Pilot;
  /** Whether any hook has come. Settings that aac cannot see may have turned them off. */
  protected isLive = false;
  private readonly threads = new Map<string, HookedThread>();
  /** By thread, what lets go of the hook that holds it. */
  private readonly held = new Map<string, () => void>();
  private readonly searches = new Set<unknown>();

  constructor(
    protected readonly host: SteeringHost,
    protected readonly invocation: Invocation,
    protected readonly attachment: Attachment,
  ) {
    this.pilot = new Pilot(host, 'Codex', attachment.levers);
  }

  protected abstract canRestart(thread: string | undefined): boolean;

  /** Ends the turn while a hook holds it. With a prompt, the work goes on in a new turn. */
  protected abstract interrupt(thread: string, turn: string, prompt?: string): void;

  /** The function that brings the thread's verdicts and the plan's usage up to date, if anything can. */
  protected abstract watcher(thread: HookedThread, hook: JsonObject): (() => void) | undefined;

  protected switchInTurn?(thread: string, turn: string, rung: string): Promise<boolean>;

  get levers(): readonly Lever[] {
    return this.pilot.levers;
  }

  resumeCommand(conversation: string, prompt: string): Command {
    return this.invocation.resume(conversation, prompt);
  }

  async answer(hook: JsonObject): Promise<JsonObject> {
    const id = asString(hook.thread_id);
    if (id === undefined) return {};
    this.isLive = true;
    const [thread, helm, turn] = [this.thread(id), this.helm(id), asString(hook.turn_id) ?? ''];
    const look = this.watcher(thread, hook);
    switch (hook.hook_event_name) {
      case 'PreModelRequest':
        look?.();
        return this.beforeRequest(thread, helm, turn, hook);
      case 'PreToolUse':
        return beforeTool(thread, helm, hook);
      case 'PostToolUse':
        await thread.endCall(hook, look);
        return this.afterTool(thread, helm, turn);
      case 'Stop':
        look?.();
        return this.beforeFinishing(thread, helm, turn);
      case 'PostModelRequest':
        thread.endRequest(hook);
    }
    return {};
  }

  helm(id?: string): Helm {
    // Not `refused`, which would count against the model: the main thread can still move to it.
    const cannot = { status: 'advisory', detail: 'Codex cannot start this thread again on another model' } as const;
    const thread = (): string | undefined => id ?? this.pilot.main;
    const helm: Helm = this.pilot.helm(id, {
      isOn: (rung) => rung === (helm.rung ?? this.threads.get(thread() ?? '')?.model),
      switch: () => (this.canRestart(thread()) ? { status: 'waiting' } : cannot),
    });
    return helm;
  }

  /** The turn, or without an ID the whole process, has ended. Orders last only into a restart. */
  ended(id: string | undefined, restarts: boolean): void {
    for (const thread of id === undefined ? this.threads.values() : [this.thread(id)]) {
      this.held.get(thread.id)?.();
      thread.endTurn();
      if (restarts) continue;
      this.helm(thread.id).takeStop();
      this.helm(thread.id).endTurn();
    }
  }

  protected thread(id: string): HookedThread {
    const thread = this.threads.get(id) ?? new HookedThread(id, (event) => this.host.emit(event));
    this.threads.set(id, thread);
    return thread;
  }

  /** Hooks and stream tell of the same work. This picks what only the stream knows. */
  protected isStreamsToTell(event: AgentEvent): boolean {
    if (!this.isLive) return true;
    // The provider runs a search, so no hook sees it.
    if (event.type === 'tool' && event.name === 'web_search') this.searches.add(event.id);
    if (event.type === 'tool') return this.searches.has(event.id);
    if (event.type === 'tool_result') return this.searches.delete(event.id);
    return !(['usage', 'gap', 'step'].includes(event.type) && this.pilot.has('meter'));
  }

  /** A hook cannot refuse a request, but a turn that is interrupted while the hook waits never sends it. */
  private async beforeRequest(thread: HookedThread, helm: Helm, turn: string, hook: JsonObject): Promise<JsonObject> {
    thread.closeStep();
    // After a switch Codex may first compact the conversation on the model that it is leaving.
    if (hook.kind === 'sampling') {
      thread.useModel(asString(hook.model));
      helm.confirmModel(thread.model);
    }
    await judgeStep(thread, helm);
    if (this.pilot.isStopping) return this.hold(thread.id, turn);
    if (helm.find('switch', 'waiting')) return this.hold(thread.id, turn, helm.takePrompt());
    if (helm.find('compact', 'waiting')) return this.hold(thread.id, turn, GO_ON);
    helm.confirm('nudge');
    thread.startRequest();
    return {};
  }

  /** The last point at which a message or a switch still reaches the very next request. */
  private async afterTool(thread: HookedThread, helm: Helm, turn: string): Promise<JsonObject> {
    if (thread.isBetweenSteps) await judgeStep(thread, helm);
    const wanted = helm.find('switch', 'waiting');
    if (wanted && !(await this.switchInTurn?.(thread.id, turn, wanted.resource))) return {};
    helm.takeRung();
    return withContext('PostToolUse', helm.takeMessage());
  }

  private async beforeFinishing(thread: HookedThread, helm: Helm, turn: string): Promise<JsonObject> {
    thread.closeStep();
    thread.hasNews = false;
    const reason = this.pilot.isStopping ? undefined : await helm.goOn('final');
    if (reason === undefined) return {};
    return helm.find('switch', 'waiting') ? this.hold(thread.id, turn, reason) : { decision: 'block', reason };
  }

  private hold(thread: string, turn: string, prompt?: string): Promise<JsonObject> {
    return new Promise((resolve) => {
      this.held.set(thread, () => resolve({}));
      this.interrupt(thread, turn, prompt);
    });
  }
}

async function judgeStep(thread: HookedThread, helm: Helm): Promise<void> {
  if (!thread.hasNews || helm.find('switch')) return;
  thread.hasNews = false;
  await helm.ask('step');
}

async function beforeTool(thread: HookedThread, helm: Helm, hook: JsonObject): Promise<JsonObject> {
  const { name, kind, input } = thread.startCall(hook);
  const subagent = kind === 'delegate' ? (asString(asObject(input)?.agent_type) ?? 'default') : undefined;
  const { refusal } = await helm.beforeTool({ names: [name], kind, subagent });
  if (refusal === undefined) return withContext('PreToolUse', helm.takeMessage());
  thread.refuseCall(hook, refusal);
  return denyTool(refusal);
}
