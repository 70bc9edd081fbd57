/** Lines of a Claude Code transcript, shaped like the recorded one. */
export const MODEL = 'claude-sonnet-4-5-20250929';
export const START = Date.parse('2026-03-10T12:00:00Z');

export interface Counts {
  input?: number;
  cache_read?: number;
  cache_write?: number;
  output?: number;
}

export interface Step extends Counts {
  id: string;
  model?: string;
  /** Without it the reply ends the turn. */
  tool?: { name: string; input: object; output: string; fails?: boolean };
}

/** Sonnet 4.5's list price. */
export const dollarsOf = ({ input = 0, cache_read = 0, cache_write = 0, output = 0 }: Counts) =>
  (input * 3 + cache_read * 0.3 + cache_write * 3.75 + output * 15) / 1e6;

export function transcript(sessionId: string, { start = START, cwd = '/projects/shop', agentId = '' } = {}) {
  let lines = 0;
  const line = (fields: object) => ({
    parentUuid: lines === 0 ? null : `${sessionId}-${lines}`,
    isSidechain: agentId !== '',
    agentId: agentId || undefined,
    userType: 'external',
    cwd,
    sessionId,
    version: '2.0.14',
    uuid: `${sessionId}-${++lines}`,
    timestamp: new Date(start + lines * 1000).toISOString(),
    ...fields,
  });
  return {
    prompt: (text: string) => [line({ type: 'user', message: { role: 'user', content: text } })],
    /** A reply is a line for each block, and only the last has the real count of output. */
    step({ id, model = MODEL, tool, input = 0, cache_read = 0, cache_write = 0, output = 0 }: Step) {
      const reply = (block: object, output_tokens: number, stop_reason: string | null) => {
        const cache = { cache_creation_input_tokens: cache_write, cache_read_input_tokens: cache_read };
        const usage = { input_tokens: input, ...cache, output_tokens };
        const message = { id, type: 'message', role: 'assistant', model, content: [block], stop_reason, usage };
        return line({ type: 'assistant', requestId: `req_${id}`, message });
      };
      const first = reply({ type: 'text', text: 'Let me look at that.' }, Math.min(1, output), null);
      if (!tool) return [first, reply({ type: 'text', text: 'Done.' }, output, 'end_turn')];
      const result = { type: 'tool_result', tool_use_id: `toolu_${id}`, content: tool.output, is_error: tool.fails };
      return [
        first,
        reply({ type: 'tool_use', id: `toolu_${id}`, name: tool.name, input: tool.input }, output, 'tool_use'),
        line({ type: 'user', message: { role: 'user', content: [result] } }),
      ];
    },
    total(inputTokens: number, outputTokens: number, costUSD: number) {
      return [{ type: 'cost-state', sessionId, modelUsage: { [MODEL]: { inputTokens, outputTokens, costUSD } } }];
    },
  };
}
