import { isDeepStrictEqual } from 'node:util';
import type { Host } from '../../protocol/bridge.js';
import type { AgentEvent, ToolKind } from '../../protocol/events.js';
import { asCount, asObject, asString, type JsonObject } from '../../protocol/json.js';
import { type Tokens, tokenGrowth, toTokens, totalTokens } from '../../protocol/tokens.js';

const KINDS = new Map<unknown, ToolKind>([
  ['Read', 'read'],
  ['LS', 'read'],
  ['Grep', 'read'],
  ['Glob', 'read'],
  ['Edit', 'edit'],
  ['MultiEdit', 'edit'],
  ['Create', 'edit'],
  ['ApplyPatch', 'edit'],
  ['Execute', 'shell'],
  ['Task', 'delegate'],
]);
const EXIT_CODE = /\[Process exited with code (\d+)\]\s*$/;
const DENIED = /insufficient permission|requires higher autonomy|not permitted in this exec session/;
const MAX_RUNNING = 1000;

export interface Call {
  name: string;
  input: unknown;
}

/** What has happened in a session, whichever of Droid's streams, files and hooks tells it first. */
export class DroidSession {
  id: string | undefined;
  model: string | undefined;
  /** The time of the line that is being read. */
  ts: number | undefined;
  /** The tool calls that have no result yet. */
  readonly running = new Map<string | undefined, Call>();
  /** The latest call, and how often in a row it has been made. */
  latest: (Call & { times: number }) | undefined;
  isWorking = false;
  #counted = toTokens();

  constructor(private readonly host: Pick<Host, 'emit'>) {}

  emit(event: AgentEvent): void {
    this.host.emit({ ts: this.ts, conversation: this.id, ...event });
  }

  /** `earlier` is its total before this run. */
  open(id: string | undefined, model: string | undefined, earlier?: unknown): void {
    this.id = id;
    this.model = model;
    this.#counted = tokensOf(earlier);
    this.emit({ type: 'conversation', model });
  }

  useModel(model: string | undefined): void {
    if (model === undefined || model === this.model) return;
    this.model = model;
    this.emit({ type: 'conversation', model });
  }

  /** A running total also grows by side requests, such as one for a title. Only the last step is given by itself. */
  count({ tokenUsage, inclusiveTokenUsage, lastCallTokenUsage }: JsonObject): void {
    const [own, last] = [tokensOf(tokenUsage), tokensOf(lastCallTokenUsage)];
    const growth = tokenGrowth(this.#counted, own);
    if (totalTokens(growth) === 0) return;
    this.#counted = own;
    if (totalTokens(last) > 0 && totalTokens(tokenGrowth(growth, last)) === 0) {
      const { cache_write, reasoning } = growth;
      this.emit({ type: 'usage', model: this.model, ...last, cache_write, reasoning });
    }
    this.total(tokensOf(inclusiveTokenUsage ?? tokenUsage));
  }

  /** It includes sub-agents, and goes on from where a resumed session left off. */
  total(tokens: Tokens): void {
    if (totalTokens(tokens) > 0) this.emit({ type: 'usage', scope: 'conversation', ...tokens });
  }

  call(id: string | undefined, name: string | undefined, given: unknown): void {
    const call = callOf(name, given);
    if (this.running.size >= MAX_RUNNING) this.running.clear();
    this.running.set(id, call);
    this.latest = { ...call, times: isSameCall(call, this.latest) ? (this.latest?.times ?? 0) + 1 : 1 };
    const path = asString(asObject(given)?.file_path);
    const paths = path === undefined ? undefined : [path];
    this.emit({ type: 'tool', id, ...call, kind: KINDS.get(name) ?? 'other', paths });
  }

  /** Counts once, whether the stream or a hook tells it first. */
  result(id: string | undefined, ok: boolean, output: unknown): void {
    if (!this.running.delete(id)) return;
    const text = asString(output) ?? '';
    const code = EXIT_CODE.exec(text.slice(-100))?.[1];
    const denied = (!ok && code === undefined && DENIED.test(text)) || undefined;
    this.emit({
      type: 'tool_result',
      id,
      ok,
      output,
      exit_code: code === undefined ? undefined : Number(code),
      denied,
    });
  }

  end(error: string | undefined): void {
    for (const id of DENIED.test(error ?? '') ? [...this.running.keys()] : []) this.result(id, false, error);
    this.running.clear();
    this.isWorking = false;
    this.emit({ type: 'end', ok: error === undefined, error });
  }
}

/** The model words its summary and its view of the risk anew for each command, which would hide a loop. */
export function callOf(name: string | undefined, input: unknown): Call {
  return { name: name ?? 'unknown', input: name === 'Execute' ? { command: asObject(input)?.command } : input };
}

export function isSameCall(a: Call, b: Call | undefined): boolean {
  return a.name === b?.name && isDeepStrictEqual(a.input, b.input);
}

/** A provider's error begins with its HTTP status, as in "429 Slow down". */
export function statusIn(detail: string): number | undefined {
  return Number(/^[45]\d\d(?= )/.exec(detail)?.[0]) || undefined;
}

/** Its input leaves the cache out, and its output includes reasoning. */
export function tokensOf(usage: unknown): Tokens {
  const counts = asObject(usage) ?? {};
  return toTokens({
    input: asCount(counts.inputTokens ?? counts.input_tokens),
    cache_read: asCount(counts.cacheReadTokens ?? counts.cache_read_input_tokens),
    cache_write: asCount(counts.cacheCreationTokens ?? counts.cache_creation_input_tokens),
    output: asCount(counts.outputTokens ?? counts.output_tokens),
    reasoning: asCount(counts.thinkingTokens ?? counts.thinking_tokens),
  });
}
