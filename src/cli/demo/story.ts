import type { EventOf, ToolKind } from '../../../protocol/events.js';

/** A tool call, its result, and how long it takes for somebody who watches. */
export interface Move {
  name: string;
  kind: ToolKind;
  input: object;
  ok: boolean;
  output: string;
  ms: number;
}

export const GOAL = 'Fix the failing date test';
export const ANSWER = 'Fixed: parseDate read dates in local time. It now uses UTC; all 12 tests pass.';

export const HELLO: EventOf<'hello'> = {
  type: 'hello',
  agent: 'demo',
  models: [
    { id: 'demo-small', tier: 'small', price: { input: 1, output: 5, cache_read: 0.1, cache_write: 1.25 } },
    { id: 'demo-large', tier: 'large', price: { input: 5, output: 25, cache_read: 0.5, cache_write: 6.25 } },
  ],
  tools: [{ id: 'grep', deterministic: true, capabilities: ['search'] }],
};

export const SEARCH = move('grep', 'read', { pattern: 'parseDate' }, 'src/date.ts:14');
const RED_TEST = { ...move('bash', 'shell', { command: 'npm test' }, '1 failed: off by a day'), ok: false, ms: 700 };

/** What each model does, request by request. The small one repeats its last move for ever. */
export const SMALL_MODEL: readonly Move[] = [
  move('read', 'read', { path: 'src/date.ts' }, '48 lines'),
  move('edit', 'edit', { path: 'src/date.ts' }, '+1 -1'),
  RED_TEST,
];
export const LARGE_MODEL: readonly Move[] = [
  move('read', 'read', { path: 'test/date.test.ts' }, '31 lines'),
  move('edit', 'edit', { path: 'src/date.ts', text: 'Date.UTC' }, '+2 -2'),
  { ...RED_TEST, ok: true, output: '12 passed' },
];

function move(name: string, kind: ToolKind, input: object, output: string): Move {
  return { name, kind, input, output, ok: true, ms: 300 };
}
