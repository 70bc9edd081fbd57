import { closeSync, openSync, readdirSync, readFileSync, writeSync } from 'node:fs';

/** The lines of one harness. `n` makes IDs and commands distinct, so that no stream is a loop. */
interface Dialect {
  opening: object[];
  call(n: number, command: string): object;
  result(n: number, output: string): object;
  usage(n: number): object;
}

const session = { session_id: 's' };
const acp = (update: object) => ({ jsonrpc: '2.0', method: 'session/update', params: { sessionId: 's', update } });
const claudeUsage = { input_tokens: 9, cache_read_input_tokens: 900, output_tokens: 40 };
const claudeReply = (n: number, block: object) => ({
  type: 'assistant',
  ...session,
  message: { id: `m${n >> 1}`, model: 'claude-haiku-4-5', content: [block], usage: claudeUsage },
});
const opencode = (type: string, part: object) => ({ type, timestamp: 1, sessionID: 's', part });

export const DIALECTS: Record<string, Dialect> = {
  native: {
    opening: [{ aac: 1, type: 'hello', models: [{ id: 'gpt-5-mini' }, { id: 'gpt-5' }] }],
    call: (n, command) => ({ aac: 1, type: 'tool', id: `t${n}`, name: 'bash', input: { command } }),
    result: (n, output) => ({ aac: 1, type: 'tool_result', id: `t${n}`, ok: true, output }),
    usage: (n) => ({
      aac: 1,
      type: 'usage',
      model: 'gpt-5-mini',
      request: `r${n}`,
      input: 9,
      cache_read: 900,
      output: 40,
    }),
  },
  codex: {
    opening: [{ type: 'thread.started', thread_id: 's' }, { type: 'turn.started' }],
    call: (n, command) => ({ type: 'item.started', item: { id: `i${n}`, type: 'command_execution', command } }),
    result: (n, aggregated_output) => ({
      type: 'item.completed',
      item: { id: `i${n}`, type: 'command_execution', aggregated_output, exit_code: 0, status: 'completed' },
    }),
    usage: (n) => ({ type: 'item.completed', item: { id: `r${n}`, type: 'reasoning', text: 'Thinking' } }),
  },
  claude: {
    opening: [{ type: 'system', subtype: 'init', ...session, model: 'claude-haiku-4-5', tools: [] }],
    call: (n, command) => claudeReply(n, { type: 'tool_use', id: `t${n}`, name: 'Bash', input: { command } }),
    result: (n, content) => ({
      type: 'user',
      ...session,
      message: { content: [{ type: 'tool_result', tool_use_id: `t${n}`, content }] },
    }),
    usage: (n) => claudeReply(n, { type: 'text', text: 'Looking' }),
  },
  opencode: {
    opening: [],
    call: (n) => opencode('step_start', { id: `p${n}`, messageID: `m${n}`, type: 'step-start' }),
    result: (n, output) =>
      opencode('tool_use', {
        type: 'tool',
        tool: 'bash',
        callID: `t${n}`,
        state: { status: 'completed', input: { command: `cat ${n}` }, output },
      }),
    usage: (n) =>
      opencode('step_finish', {
        id: `f${n}`,
        messageID: `m${n}`,
        type: 'step-finish',
        reason: 'tool-calls',
        cost: 0.001,
        tokens: { input: 9, output: 40, cache: { read: 900 } },
      }),
  },
  gemini: {
    opening: [{ type: 'init', timestamp: '2026-01-01T00:00:00Z', ...session, model: 'gemini-2.5-pro' }],
    call: (n, command) => ({
      type: 'tool_use',
      tool_name: 'run_shell_command',
      tool_id: `t${n}`,
      parameters: { command },
    }),
    result: (n, output) => ({ type: 'tool_result', tool_id: `t${n}`, status: 'success', output }),
    usage: () => ({ type: 'message', role: 'assistant', content: 'Looking', delta: true }),
  },
  acp: {
    opening: [],
    call: (n, command) =>
      acp({
        sessionUpdate: 'tool_call',
        toolCallId: `t${n}`,
        title: 'bash',
        kind: 'execute',
        status: 'in_progress',
        rawInput: { command },
      }),
    result: (n, text) =>
      acp({
        sessionUpdate: 'tool_call_update',
        toolCallId: `t${n}`,
        status: 'completed',
        content: [{ type: 'content', content: { type: 'text', text } }],
      }),
    usage: (n) => acp({ sessionUpdate: 'usage_update', used: 949 + n, size: 200_000 }),
  },
};

/** With a call before each and four other lines, these make 70% of lines 200 B, 25% 2 KB and 5% 50 KB. */
export const REALISTIC = [200, 2000, 2000, 50_000, 2000, 200, 2000, 2000];
export const SMALL = [200];

const SOURCE_FOLDER = new URL('../../src/controller/', import.meta.url);
const SOURCE = readdirSync(SOURCE_FOLDER)
  .filter((name) => name.endsWith('.ts'))
  .map((name) => readFileSync(new URL(name, SOURCE_FOLDER), 'utf8'))
  .join('');
/** The dearest output: each of its times must be taken out before it is compared. */
const TIMED_LOG = Array.from(
  { length: 1200 },
  (_, line) => `src/module${line % 37}.ts:${line}: const value = compute("item", ${line * 31}); // took ${line % 90}ms`,
).join('\n');

/** Tools print real source code twice as often as a log, unless a benchmark asks for logs alone. */
const MIXED = [SOURCE, SOURCE, TIMED_LOG];
export const ONLY_LOGS = [TIMED_LOG];
/** Test runners mark their lines, and V8 is slower on text that is not ASCII. */
export const WITH_TICKS = [SOURCE, SOURCE, TIMED_LOG.replaceAll('\n', '\n✓ ')];

/** Writes lines until either bound is reached, and returns how many. */
export function writeStream(
  path: string,
  dialect: Dialect,
  sizes: number[],
  until: { bytes?: number; lines?: number },
  texts = MIXED,
): number {
  const file = openSync(path, 'w');
  let [bytes, lines] = [0, 0];
  const write = (batch: string[]) => {
    bytes += writeSync(file, batch.map((line) => `${line}\n`).join(''));
    lines += batch.length;
  };
  const sized = (size: number, n: number, make: (text: string) => object) => {
    const room = Math.max(12, size - JSON.stringify(make('')).length);
    return JSON.stringify(make(`${n} ${texts[n % texts.length]?.slice(n % 5000, (n % 5000) + room * 0.94)}`));
  };
  write(dialect.opening.map((line) => JSON.stringify(line)));
  for (
    let n = 0;
    bytes < (until.bytes ?? Number.POSITIVE_INFINITY) && lines < (until.lines ?? Number.POSITIVE_INFINITY);
    n += 1
  ) {
    const call = sized(200, n, (text) => dialect.call(n, text));
    const result = sized(sizes[n % sizes.length] ?? 0, n, (text) => dialect.result(n, text));
    write(n % 2 === 1 ? [call, result, sized(200, n, (note) => ({ ...dialect.usage(n), note }))] : [call, result]);
  }
  closeSync(file);
  return lines;
}
