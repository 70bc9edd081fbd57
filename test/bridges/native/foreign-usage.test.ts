import { expect, test } from 'vitest';
import { usage } from '../../support/native.js';
import { replay } from '../../support/replay.js';

const summaryOf = async (fields: object) => (await replay([usage({ model: 'gpt-5.4', ...fields })])).summary;

test.each([
  [{ input_tokens: 900, output_tokens: 10 }],
  [{ promptTokens: 900, completionTokens: 10 }],
  [{ usage: { prompt_tokens: 900, completion_tokens: 10 } }],
  [{ input: 900, output: 10, cache_read_input_tokens: 5000 }],
])('%j counts as a lower bound, with a warning', async (fields) => {
  const summary = await summaryOf(fields);
  expect(summary.tokens).toMatchObject({ input: 900, output: 10, complete: false });
  expect(summary.warnings).toEqual([expect.stringContaining('aac reads input, cache_read, cache_write and output')]);
});

test.each([[{ total_tokens: 900 }], [{ in: 900, out: 10 }]])('%j is unknown, and not free', async (fields) => {
  expect(await summaryOf(fields)).toMatchObject({ tokens: { complete: false }, cost: { usd: null } });
});

test('a total beside the right fields takes nothing from them', async () => {
  const summary = await summaryOf({ input: 900, output: 10, total_tokens: 910 });
  expect([summary.tokens.complete, summary.warnings]).toEqual([true, undefined]);
});
