import { asObject, asString, type JsonObject } from '../../../protocol/json.js';
import { lookUntil } from '../../kit/growing-file.js';
import type { Emit } from '../decoder.js';
import { abortedRequest, type Failure, readFailure, wasCut } from '../failures.js';
import { OpenCalls } from '../open-calls.js';
import { readAnswer } from '../rollout-tools.js';
import { type Call, hitSandbox, itemCall, itemResult, namedCall, type Result } from '../tools.js';
import { readTokens } from '../usage.js';

const VERDICT_PATIENCE_MS = 250;
const PATCH_TIMING = /^Wall time: .*\n/m;

/** The calls of a thread that are under way, as plain data that another process can go on with. */
export interface CallMemory {
  open: Set<string>;
  /** Hooks carry no exit code: it comes from the log or the stream, under the same ID. */
  verdicts: Map<string, Result>;
  commands: Set<string>;
  expectsVerdicts: boolean;
}

export function createCallMemory(): CallMemory {
  return { open: new Set(), verdicts: new Map(), commands: new Set(), expectsVerdicts: true };
}

/** Turns one thread's hooks into events. They hold Codex while they run, so nothing here can come too late. */
export class HookedThread {
  model: string | undefined;
  /** Whether the controller has been told something since it was last asked. */
  hasNews = false;
  /** Why the last request failed. */
  failure: Failure | undefined;
  /** What the model was last told by a tool, for calls that fail before `PostToolUse`. */
  lastAnswer: Result | undefined;
  private readonly calls: OpenCalls;
  private inRequest = false;

  constructor(
    readonly id: string,
    private readonly emit: Emit,
    private readonly memory = createCallMemory(),
  ) {
    this.calls = new OpenCalls(emit, id, memory.open);
  }

  /** Whether the step's usage and all of its results are in. */
  get isBetweenSteps(): boolean {
    return !this.inRequest && this.calls.size === 0;
  }

  noteVerdict(id: string, result: Result): void {
    if (this.calls.has(id)) this.memory.verdicts.set(id, result);
  }

  /** Takes what a line of the thread's log says of a call. */
  readResult(payload: JsonObject): void {
    const item = asObject(payload.item);
    if (item && itemCall(item)) this.noteVerdict(asString(item.id) ?? '', itemResult(item));
    else if (asString(payload.type)?.endsWith('_call_output')) this.lastAnswer = readAnswer(payload.output);
  }

  closeStep(): void {
    this.hasNews ||= this.calls.size > 0;
    this.calls.abandon((id) => this.memory.verdicts.get(id) ?? this.lastAnswer);
    this.memory.verdicts.clear();
    this.memory.commands.clear();
    this.lastAnswer = undefined;
  }

  useModel(model: string | undefined): void {
    if (model !== this.model) this.emit({ type: 'conversation', conversation: this.id, model });
    this.model = model;
  }

  startRequest(): void {
    this.inRequest = true;
    this.failure = undefined;
  }

  endRequest(hook: JsonObject): void {
    const tokens = readTokens(hook.token_usage);
    const wasSent = this.inRequest;
    this.inRequest = false;
    if (tokens) {
      const [request, model] = [hook.response_id, hook.model].map(asString);
      this.hasNews = true;
      this.emit({ type: 'usage', conversation: this.id, request, model, ...tokens });
      return;
    }
    this.failure = hook.status === 'failed' ? readFailure(hook.error) : undefined;
    if (wasSent && (!this.failure || wasCut(this.failure))) this.emit(abortedRequest(this.id));
  }

  startCall(hook: JsonObject): Call {
    const id = asString(hook.tool_use_id) ?? '';
    const call = namedCall(asString(hook.tool_name) ?? 'tool', hook.tool_input);
    if (call.kind === 'shell' || call.kind === 'edit' || call.name.startsWith('mcp__')) this.memory.commands.add(id);
    this.calls.start(id, call);
    return call;
  }

  refuseCall(hook: JsonObject, reason: string): void {
    this.hasNews = true;
    this.calls.complete(asString(hook.tool_use_id) ?? '', { ok: false, output: reason });
  }

  /** `look` fetches new verdicts. Codex writes one just before this hook, but on another thread. */
  async endCall(hook: JsonObject, look: (() => void) | undefined): Promise<void> {
    const id = asString(hook.tool_use_id) ?? '';
    if (!this.calls.has(id)) return;
    // Codex records no verdict for a command that the sandbox stopped.
    if (this.memory.commands.has(id) && hitSandbox(hook.tool_response) && !this.memory.verdicts.has(id)) {
      this.memory.verdicts.set(id, { ok: false, denied: true });
    }
    const isAwaited = look && this.memory.expectsVerdicts && this.memory.commands.has(id);
    const hasVerdict = (): boolean => {
      look?.();
      return this.memory.verdicts.has(id);
    };
    await lookUntil(hasVerdict, isAwaited ? VERDICT_PATIENCE_MS : 0);
    // Some versions record no verdicts, and waiting for one at every step would only slow them down.
    if (this.memory.commands.has(id)) this.memory.expectsVerdicts = this.memory.verdicts.has(id);
    const output = asString(hook.tool_response)?.replace(PATCH_TIMING, '') ?? hook.tool_response;
    this.hasNews = true;
    this.calls.complete(id, { ...this.memory.verdicts.get(id), output });
  }

  endTurn(): void {
    this.closeStep();
    if (this.inRequest) this.emit(abortedRequest(this.id));
    this.inRequest = false;
  }
}
