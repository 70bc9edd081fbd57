import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { qwen } from '../../../bridges/qwen/index.js';
import { checkBridge } from '../../../src/settings/adapters/conformance.js';
import { fixture, parseLines, sandbox } from '../../support/aac.js';
import { replay, replayAll } from '../../support/replay.js';

const recording = (name: string) => fixture(`qwen/${name}.ndjson`);
const linesOf = (name: string) => parseLines(readFileSync(recording(name), 'utf8'));
/** Qwen Code does not say how much of the output was reasoning. */
const truth = (name: string) => ({
  ...JSON.parse(readFileSync(fixture(`qwen/${name}.truth.json`), 'utf8')).tokens,
  reasoning: 0,
  complete: true,
});

test('counts a sub-agent and a hidden request from the total, and a resumed session only for its new turn', async () => {
  const [first, second] = await replayAll([recording('subagent'), recording('resumed')]);
  expect(first?.summary).toMatchObject({
    bridge: 'qwen',
    tool_calls: 4,
    tokens: truth('subagent'),
    lines: { foreign: 0 },
  });
  expect(second?.summary.tokens).toEqual(truth('resumed'));
});

test('marks the tokens of a stream that is cut before its total as incomplete', async () => {
  const { summary } = await replay(linesOf('subagent').slice(0, -1));
  expect(summary.tokens).toMatchObject({ output: 57 + 78 + 85, complete: false });
});

test('reports a refused request as a failed run', async () => {
  expect((await replay(recording('refused'))).summary).toMatchObject({ status: 'failed', steps: 0 });
});

test('reads the JSON format, which is one array', async () => {
  const box = sandbox();
  const program = box.write('qwen.cjs', `process.stdout.write(require('fs').readFileSync(process.argv[2]))`);
  const { summary } = await box.proxy(['--', process.execPath, program, recording('json'), '-o', 'json']);
  expect(summary).toMatchObject({ bridge: 'qwen', tokens: truth('json'), lines: { malformed: 0 } });
});

test('conforms, on its recording and on damaged copies of it', () => {
  const samples = { command: ['npx', '@qwen-code/qwen-code', '-o', 'stream-json'], lines: linesOf('subagent') };
  expect(checkBridge({ ...qwen, api: { min: 1, max: 1 } }, samples)).toEqual([]);
});
