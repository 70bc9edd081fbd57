import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixture, SHARED } from '../../support/aac.js';
import { replay } from '../../support/replay.js';
import { servedTokens, truthOf } from './truth.js';

const WILD = join(SHARED, 'data/wild');
const run = async (name) => (await replay(fixture(`opencode/${name}.ndjson`))).summary;
// A recording does not show the request for a title.
const stepsOf = (name) => truthOf(`opencode/${name}`).filter(({ kind, usage }) => kind === 'step' && usage);

test.each([
  ...['fix', 'loop', 'error', 'retry', 'resume', 'permission-ask', 'config-mcp', 'max-steps'],
  ...['plugin-inject', 'plugin-google', 'plugin-veto', 'plugin-abort-before-request'],
])('%s has the tokens that the provider served', async (name) => {
  const summary = await run(name);
  expect(summary).toMatchObject({ bridge: 'opencode', steps: stepsOf(name).length, lines: { foreign: 0 } });
  expect(summary.tokens).toEqual({ ...servedTokens(stepsOf(name)), complete: true });
});

test.each([
  ['subagent', [0, 3]],
  ['plugin-abort', [0]],
  ['loop-one-reply', []],
  ['sigterm', [0]],
])('%s counts the steps that it shows, and is incomplete', async (name, shown) => {
  const served = servedTokens(shown.map((index) => stepsOf(name)[index]));
  expect((await run(name)).tokens).toEqual({ ...served, complete: false });
});

test("the cost is OpenCode's own", async () => {
  // 10,000 input, 18,000 cached and 360 output tokens at $1, $0.10 and $2 a million.
  expect((await run('fix')).cost).toEqual({ usd: 0.01252, basis: 'reported' });
});

test('a loop is noticed, and a healthy run is left alone', async () => {
  expect((await run('loop')).decisions.by_action.NUDGE).toBe(1);
  expect((await run('fix')).decisions.by_action).toEqual({ CONTINUE: 4, DONE: 1 });
});

test.skipIf(!existsSync(WILD))('understands every line of the public streams', async () => {
  for (const file of readdirSync(WILD).filter((name) => name.startsWith('opencode-'))) {
    const total = readFileSync(join(WILD, file), 'utf8').trim().split('\n').length;
    expect((await replay(join(WILD, file))).summary).toMatchObject({
      bridge: 'opencode',
      lines: { total, foreign: 0 },
    });
  }
});
