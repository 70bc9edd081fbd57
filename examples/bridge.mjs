// A bridge for an imaginary agent, `acme`, which prints one JSON object a line (see bridge.ndjson).
//   aac adapter install examples/bridge.mjs && aac replay examples/bridge.ndjson
import { basename } from 'node:path';

/** @type {import('aac-proxy').Adapter} */
export default {
  name: 'acme',
  api: { min: 1, max: 1 },
  executable: 'acme',
  levers: ['meter'],
  detectCommand: ([program = '']) => basename(program) === 'acme',
  detectLine: (line) => typeof line.acme === 'string',
  taskCommand: ({ prompt, model, args }) => ['acme', ...(model ? ['--model', model] : []), ...args, '--', prompt],
  observe: (host) => ({
    visibility: { usage: 'request', steps: true, runningTools: true },
    levers: ['meter'],
    decode(line) {
      const event = toEvent(line);
      if (event) host.emit(event);
      return event ? 'known' : 'foreign';
    },
  }),
};

function toEvent(line) {
  switch (line.acme) {
    case 'start':
      return { type: 'conversation', conversation: line.session, model: line.model };
    case 'reply': {
      // Acme's prompt count includes the cached tokens, and aac's buckets are disjoint.
      const { prompt, cached = 0, completion } = line.tokens ?? {};
      return { type: 'usage', request: line.id, input: prompt - cached, cache_read: cached, output: completion };
    }
    case 'run':
      return { type: 'tool', id: line.id, name: 'shell', kind: 'shell', input: line.command };
    case 'ran':
      return { type: 'tool_result', id: line.id, ok: line.status === 0, output: line.output };
    case 'done':
      return { type: 'end', ok: line.error === undefined, error: line.error };
    default:
      return undefined;
  }
}
