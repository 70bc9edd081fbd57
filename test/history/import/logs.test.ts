import { appendFileSync, copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { fixture, ndjson, parseLines, SHARED, sandbox } from '../../support/aac.js';
import { replay } from '../../support/replay.js';
import { storeBox } from './store.js';
import { dollarsOf, START, transcript } from './transcript.js';

const RECORDED = [
  'claude/fix-test.transcript.jsonl',
  'codex/exec-resume.rollout.jsonl',
  'codex/app-usage-duplicates.rollout.jsonl',
  'codex/app-interrupt.rollout.jsonl',
];

function twoSteps(session: string, options = {}) {
  const log = transcript(session, options);
  const steps = [log.step({ id: 'msg_1', input: 100, output: 10 }), log.step({ id: 'msg_2', input: 200, output: 20 })];
  return { log, lines: steps.flat() };
}

/** An older Codex wrote only running totals. */
const withoutRecords = (path: string) =>
  ndjson(...parseLines(readFileSync(path, 'utf8')).filter(({ type }) => type !== 'token_usage_record'));

test('finds the usual folders, and a second import adds nothing', async () => {
  const box = sandbox();
  box.write(join(box.root, '.claude/projects/p/a.jsonl'), readFileSync(fixture(RECORDED[0])));
  box.write(join(box.root, '.codex/sessions/2026/01/02/rollout-b.jsonl'), readFileSync(fixture(RECORDED[1])));
  expect((await box.run(['import'])).stdout).toMatch(/^Imported \d+ new requests from 2 logs\./);
  const report = await box.json(['report', '--by', 'agent']);
  expect(report.rows.find(({ key }) => key === 'claude')).toMatchObject({
    tokens: { input: 65, cache_read: 53600, cache_write: 13340, output: 355 },
    cost: { usd: 0.0023875, basis: 'reported' },
  });
  expect(await box.json(['import'])).toMatchObject({ files: { unchanged: 2 }, requests: { added: 0 } });
  expect(await box.json(['import', '--reread'])).toMatchObject({ files: { read: 2 }, requests: { added: 0 } });
  expect(await box.json(['report', '--by', 'agent'])).toEqual(report);
  expect((await box.json(['status'])).runs.map(({ source }) => source)).toEqual(['import', 'import']);
});

test('names a path that is not there, and says where it looked', async () => {
  const box = sandbox();
  expect(await box.run(['import', 'nowhere'])).toMatchObject({
    exitCode: 125,
    stderr: expect.stringMatching(/nowhere/),
  });
  expect((await box.run(['import'])).stdout).toMatch(/No logs in .*\.claude/);
});

test.each([
  ...RECORDED.map((name) => [name, readFileSync(fixture(name), 'utf8')]),
  ...RECORDED.slice(1).map((name) => [`${name} with totals only`, withoutRecords(fixture(name))]),
])('%s gives the same when it is imported as it grows, in pieces that cut lines', (_, text) => {
  const [whole, growing] = [storeBox(), storeBox()];
  whole.import(whole.write('log.jsonl', text));
  const [path, bytes] = [growing.write('log.jsonl', ''), Buffer.from(text)];
  for (let at = 0; at < bytes.length; at += 997) {
    appendFileSync(path, bytes.subarray(at, at + 997));
    expect(growing.import(path)).toMatchObject({ unread_lines: 0, failures: [] });
  }
  expect(whole.total().requests).toBeGreaterThan(0);
  expect(growing.report('model').rows).toEqual(whole.report('model').rows);
  expect(growing.report('project').rows).toEqual(whole.report('project').rows);
});

test('reads a grown log on from where it was left, and a replaced one from its start', () => {
  const box = storeBox();
  const { log, lines } = twoSteps('a');
  const path = box.log('a.jsonl', lines);
  box.import(path);
  appendFileSync(path, ndjson(...log.step({ id: 'msg_3', input: 400 })));
  expect(box.import(path).requests).toEqual({ added: 1, known: 0 });
  const other = twoSteps('b', { start: START + 1e6 });
  box.log('a.jsonl', other.lines, other.log.step({ id: 'msg_3', input: 800 }), other.log.prompt('And more'));
  expect(box.import(path).requests).toEqual({ added: 3, known: 0 });
  expect(box.total().tokens.input).toBe(1800);
});

test.each([
  ['origin first', ['origin', 'copy', 'fork']],
  ['fork first', ['fork', 'copy', 'origin']],
])('counts a copy and a fork once, %s', (_, order) => {
  const box = storeBox();
  const [origin, fork] = [twoSteps('origin'), twoSteps('fork')];
  box.log('origin', origin.lines, origin.log.total(300, 30, 1));
  box.log('copy', origin.lines, origin.log.total(300, 30, 1));
  box.log('fork', fork.lines, fork.log.step({ id: 'msg_3', input: 400, output: 40 }), fork.log.total(700, 70, 3));
  for (const name of order) box.import(box.path(name));
  expect(box.total()).toMatchObject({ requests: 3, tokens: { input: 700, output: 70 }, cost: { usd: 3 } });
});

test('counts a fork whose copied lines were stamped anew once, by IDs that are unique in the world', () => {
  const box = storeBox();
  const step = { id: 'msg_01XFDUDYJgAACzvnptvVoYEL', input: 100 };
  box.log('a.jsonl', transcript('a').step(step));
  box.log('b.jsonl', transcript('b', { start: START + 1e6 }).step(step));
  expect(box.import(box.cwd).requests).toEqual({ added: 1, known: 1 });
});

test('keeps unrelated conversations apart when they use the same IDs', () => {
  const box = storeBox();
  box.log('a.jsonl', twoSteps('a').lines);
  box.log('b.jsonl', twoSteps('b', { start: START + 60_000 }).lines);
  box.import(box.cwd);
  expect(box.total()).toMatchObject({ runs: 2, tokens: { input: 600, output: 60 } });
  expect(box.total().cost).toEqual({
    usd: expect.closeTo(dollarsOf({ input: 600, output: 60 }), 9),
    basis: 'estimated',
  });
});

test.each([
  ['session', 'agent'],
  ['agent', 'session'],
])("a session's total includes the sub-agents that have files of their own: %s, then %s", (...order) => {
  const box = storeBox();
  const { log, lines } = twoSteps('a');
  box.log('session', lines, log.total(1350, 130, 2));
  box.log('agent', transcript('a', { agentId: 'x', start: START + 9000 }).step({ id: 'm', input: 1000, output: 100 }));
  for (const name of order) box.import(box.path(name));
  expect(box.total()).toMatchObject({
    runs: 1,
    requests: 3,
    tokens: { input: 1350, output: 130 },
    cost: { usd: 2, basis: 'reported' },
  });
});

test('reads a log with a BOM, CRLF, blank lines and no last line break, and counts what it cannot read', () => {
  const box = storeBox();
  const lines = twoSteps('a').lines.map((line) => JSON.stringify(line));
  lines.splice(2, 0, '', 'null', '{"cut off', JSON.stringify({ type: 'progress', data: 'x'.repeat(5000) }));
  box.write('a.jsonl', `\ufeff${lines.join('\r\n')}`);
  box.write('other.jsonl', '{"some":"thing"}\n');
  expect(box.import(box.cwd, { maxLineBytes: 2000 })).toMatchObject({
    files: { read: 1, not_understood: 1 },
    unread_lines: 3,
  });
  expect(box.total().tokens).toMatchObject({ input: 300, output: 30 });
});

test('leaves an unknown model unpriced until a price is set, and redacts the goal', () => {
  const box = storeBox();
  const log = transcript('a');
  const path = box.log(
    'a.jsonl',
    log.prompt('Use sk-0123456789abcdefghij'),
    log.step({ id: 'm', model: 'ours', input: 1e6 }),
  );
  box.import(path);
  expect(box.report().rows).toMatchObject([{ label: 'Use [redacted]', cost: { usd: null, unpriced: ['ours'] } }]);
  const prices = { configured: new Map([['ours', { input: 2, output: 2 }]]), catalog: () => undefined };
  box.import(path, { prices, reread: true });
  expect(box.total().cost).toEqual({ usd: 2, basis: 'estimated' });
});

test("a log from another system keeps its own project's name", () => {
  const box = storeBox();
  box.import(box.log('a.jsonl', twoSteps('a', { cwd: 'C:\\work\\shop' }).lines));
  expect(box.report('project').rows).toMatchObject([{ key: 'C:\\work\\shop' }]);
});

const WILD = [
  'claude-transcript-edge-cases',
  'claude-transcript-many-types',
  'codex-rollout-2026-08',
  'codex-rollout-plan',
];

test.skipIf(!existsSync(SHARED)).each([...WILD, 'codex-rollout-tool-calls'])(
  'imports %s as it replays',
  async (name) => {
    const [box, path] = [storeBox(), join(SHARED, 'data/wild', `${name}.jsonl`)];
    expect(box.import(path)).toMatchObject({ files: { read: 1 }, failures: [] });
    expect((await replay(path)).summary.tokens).toMatchObject(box.total().tokens);
  },
);

test('reads compressed logs, and counts a log once when it is compressed later', async () => {
  const box = storeBox();
  const { lines } = twoSteps('s');
  box.import(box.log('logs/s.jsonl', lines));
  const packed = join(box.cwd, 'logs/s.jsonl.gz');
  writeFileSync(packed, gzipSync(ndjson(...lines)));
  copyFileSync(fixture('codex/compressed.rollout.jsonl.zst'), join(box.cwd, 'logs/old.jsonl.zst'));
  box.write('logs/damaged.jsonl.zst', 'not compressed at all');
  const result = box.import(join(box.cwd, 'logs'));
  expect(result).toMatchObject({ requests: { known: 2 }, failures: [{ path: expect.stringContaining('damaged') }] });
  expect(box.total().tokens).toMatchObject({ input: 300 + 9000, output: 30 + 900 });
  expect((await box.json(['replay', packed])).tokens).toMatchObject({ input: 300, output: 30 });
});

test.each(['/srv/shop/.claude/worktrees/otter', '/srv/shop/.worktrees/otter'])(
  'the removed worktree %s belongs to its project',
  (cwd) => {
    const box = storeBox();
    box.import(box.log('s.jsonl', twoSteps('s', { cwd }).lines));
    expect(box.report('project').rows).toMatchObject([{ key: '/srv/shop' }]);
  },
);
