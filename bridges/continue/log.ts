import { fileURLToPath } from 'node:url';
import type { AgentEvent, ToolKind } from '../../protocol/events.js';
import { asCount, asObject, asObjects, asString, type JsonObject } from '../../protocol/json.js';
import type { LogReader } from '../../protocol/logs.js';
import { addTokens, type Tokens, toTokens, totalTokens } from '../../protocol/tokens.js';

/** The command line's names, then the editor's. */
const KINDS = new Map<unknown, ToolKind>([
  ...['Read', 'List', 'Search', 'read_file', 'ls', 'grep_search'].map((name) => [name, 'read'] as const),
  ...['Write', 'Edit', 'MultiEdit', 'create_new_file', 'edit_existing_file'].map((name) => [name, 'edit'] as const),
  ...['Bash', 'run_terminal_command'].map((name) => [name, 'shell'] as const),
]);
const NO_USAGE = 'Continue logged no usage for some replies';
const ONLY_A_TOTAL = "Continue's log has only a total for the requests that a compaction or a sub-agent made";

interface Counts {
  /** As Continue adds it to its total. */
  prompt: number;
  tokens: Tokens;
}

/** Its dollars are left alone: it gives a model that it does not know a made-up price. */
export const logReader: LogReader = {
  claims: ({ head }) => typeof asObject(head)?.sessionId === 'string' && Array.isArray(asObject(head)?.history),
  sessions: ({ head }) => [{ id: String(asObject(head)?.sessionId), events: () => eventsOf(asObject(head) ?? {}) }],
};

function* eventsOf(session: JsonObject): Generator<AgentEvent> {
  const total = session.usage === undefined ? undefined : countsOf(session.usage);
  const history = ownHistory(asObjects(session.history), total);
  const seen = new Map<string, number>();
  const counted: Counts = { prompt: 0, tokens: toTokens() };
  let lacksUsage = false;
  yield { type: 'conversation', cwd: folderOf(session.workspaceDirectory), model: asString(session.chatModelTitle) };
  for (const item of history) {
    const { role, content, usage } = asObject(item.message) ?? {};
    const text =
      asString(content) ??
      asObjects(content)
        .map((part) => asString(part.text) ?? '')
        .join('');
    if (role === 'user') yield { type: 'goal', text };
    if (role !== 'assistant') continue;
    const { prompt, tokens } = countsOf(usage);
    if (totalTokens(tokens) > 0) {
      // A reply has no ID, and a compaction moves it, so it is named by its counts.
      const name = `${session.sessionId}:${prompt}:${tokens.cache_read}:${tokens.output}`;
      seen.set(name, (seen.get(name) ?? 0) + 1);
      Object.assign(counted, { prompt: counted.prompt + prompt, tokens: addTokens(counted.tokens, tokens) });
      yield { type: 'usage', request: `${name}:${seen.get(name)}`, model: asString(asObject(usage)?.model), ...tokens };
    } else {
      lacksUsage = true;
      yield { type: 'step' };
    }
    if (text !== '') yield { type: 'message', text };
    yield* toolEvents(item);
  }
  if (total && total.prompt > counted.prompt) {
    yield { type: 'usage', scope: 'conversation', ...wholeTotal(total, counted) };
    yield { type: 'gap', reason: ONLY_A_TOTAL };
  } else if (lacksUsage) yield { type: 'gap', reason: NO_USAGE };
}

/** A fork begins with its origin's replies, and counts its total from zero. */
function ownHistory(history: JsonObject[], total: Counts | undefined): JsonObject[] {
  const prompts = history.map((item) => countsOf(asObject(item.message)?.usage).prompt);
  let inherited = prompts.reduce((sum, prompt) => sum + prompt, 0) - (total?.prompt ?? Number.POSITIVE_INFINITY);
  let start = 0;
  while (inherited > 0) inherited -= prompts[start++] ?? 0;
  return inherited === 0 ? history.slice(start) : history;
}

/** The total knows cached tokens from only some providers. What it has beyond the replies is otherwise plain input. */
function wholeTotal(total: Counts, counted: Counts): Tokens {
  const { input, cache_read, cache_write, output, reasoning } = counted.tokens;
  return toTokens({
    input: input + total.prompt - counted.prompt,
    cache_read: Math.max(cache_read, total.tokens.cache_read),
    cache_write: Math.max(cache_write, total.tokens.cache_write),
    output: Math.max(output, total.tokens.output),
    reasoning,
  });
}

/** The command line keeps the provider's own fields. The editor, and every total, has them in camel case. */
function countsOf(value: unknown): Counts {
  const usage = asObject(value) ?? {};
  const cache = asObject(usage.prompt_tokens_details ?? usage.promptTokensDetails) ?? {};
  const details = asObject(usage.completion_tokens_details ?? usage.completionTokensDetails) ?? {};
  const prompt = asCount(usage.prompt_tokens ?? usage.promptTokens);
  const cache_read = asCount(cache.cache_read_tokens ?? cache.cached_tokens ?? cache.cachedTokens);
  const cache_write = cache.cache_write_tokens ?? cache.cacheWriteTokens;
  // Only its adapter for Anthropic names cache reads in this way, and that leaves the cache out of the prompt.
  const isCacheApart = 'cache_read_tokens' in cache || cache_read + asCount(cache_write) > prompt;
  const tokens = toTokens({
    input: isCacheApart ? prompt : prompt - cache_read - asCount(cache_write),
    cache_read,
    cache_write: asCount(cache_write),
    output: asCount(usage.completion_tokens ?? usage.completionTokens),
    reasoning: asCount(details.reasoning_tokens ?? details.reasoningTokens),
  });
  return { prompt, tokens };
}

function* toolEvents(item: JsonObject): Generator<AgentEvent> {
  const calls = asObjects(item.toolCallStates ?? [item.toolCallState]);
  for (const { toolCallId, toolCall, parsedArgs: input } of calls) {
    const name = asString(asObject(asObject(toolCall)?.function)?.name) ?? 'unknown';
    const path = asString(asObject(input)?.filepath ?? asObject(input)?.file_path);
    yield {
      type: 'tool',
      id: asString(toolCallId),
      name,
      kind: KINDS.get(name) ?? 'other',
      input,
      paths: path ? [path] : undefined,
    };
  }
  for (const { toolCallId, status, output } of calls) {
    const texts = asObjects(output).map(({ content }) => asString(content) ?? '');
    yield { type: 'tool_result', id: asString(toolCallId), ok: status === 'done', output: texts.join('\n') };
  }
}

/** The editor gives a URL. */
function folderOf(value: unknown): string | undefined {
  const folder = asString(value) || undefined;
  return folder?.startsWith('file:///') ? fileURLToPath(folder) : folder;
}
