import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fixture, parseLines } from '../../support/aac.js';
import { fillHome, readJson, savedLog, served } from './saved-logs.js';
import { storeBox } from './store.js';

const TRUTHS = {
  gemini: 'logs/gemini',
  qwen: 'logs/qwen',
  opencode: 'logs/opencode',
  kilo: 'logs/kilo',
  continue: 'logs/continue-fix',
  cline: 'cline/fix',
  droid: 'droid/fix',
};

test('finds each agent in its usual folder, with the tokens that the mock served', async () => {
  const box = storeBox();
  fillHome(box.root);
  const { stdout, exitCode } = await box.run(['import']);
  expect([exitCode, stdout]).toEqual([
    0,
    expect.stringContaining('Only a total, and no single request, is recorded in 1 log.'),
  ]);
  expect(stdout).not.toContain('Skipped');
  const tokens = Object.fromEntries(box.report('agent').rows.map((row) => [row.key, row.tokens]));
  for (const [agent, truth] of Object.entries(TRUTHS)) expect(served(truth), agent).toMatchObject(tokens[agent]);
  expect(await box.json(['import'])).toMatchObject({ files: { read: 0 }, requests: { added: 0 } });

  const before = box.report('run').rows;
  box.import(box.root, { reread: true });
  expect(box.report('run').rows).toEqual(before);
});

test.each(['gemini', 'qwen', 'continue/fix.json', 'cline/fix.messages.json'])(
  '%s has the sizes of its tool results',
  async (name) => {
    const box = storeBox();
    const price = { input: 1, output: 5 };
    box.write('../data/aac.yaml', JSON.stringify({ prices: { cheap: price, 'qwen3-coder-flash': price } }));
    await box.run(['import', savedLog(name)]);
    const { rows } = await box.json(['report', '--by', 'tool']);
    expect(rows.map(({ key }) => key).join()).toMatch(/run_shell_command|Bash|run_commands/);
  },
);

test('replays the logs that are files, and says what each lacks', async () => {
  const names = ['continue/cached.json', 'cline/cached.messages.json', 'droid/cached.jsonl', 'droid/loop.jsonl'];
  const files = [fixture('gemini/json-output.transcript.jsonl'), ...names.map(savedLog)];
  const { stdout } = await storeBox().run(['replay', ...files, '--json']);
  const [gemini, continued, cline, droid, loop] = parseLines(stdout);
  const { cache_write_1h: _, ...ofGemini } = served('gemini/json-output');
  expect(gemini).toMatchObject({ bridge: 'gemini', tokens: { ...ofGemini, complete: true } });
  expect(continued).toMatchObject({ steps: 3, tokens: { ...served('logs/continue-cached'), complete: true } });
  expect(cline).toMatchObject({
    tokens: { input: 4200, cache_read: 2800, output: 131 - 31, complete: false },
    gaps: ["Cline's log leaves out the tokens of reasoning"],
  });
  expect(droid).toMatchObject({
    steps: 3,
    tokens: { ...served('droid/cached'), reasoning: 0, complete: true },
    warnings: [expect.stringContaining('Only a total')],
  });
  expect(loop.decisions.by_action).toHaveProperty('NUDGE');
});

test.each([
  ['cline', 'cached.messages.json', 'after'],
  ['cline', 'cached.messages.json', 'before'],
  ['droid', 'cached.jsonl', 'after'],
  ['droid', 'cached.jsonl', 'before'],
])('a run of %s counts once when %s is imported %s it', async (agent, log, when) => {
  const box = storeBox();
  // The recording is moved to the present, as a live run's log would be.
  const stream = readFileSync(fixture(`${agent}/cached.ndjson`), 'utf8');
  const shift = Date.now() - Date.parse(agent === 'cline' ? '2026-12-26T20:17:34Z' : '2026-12-26T20:19:31Z');
  const moved = (text: string) =>
    text
      .replace(/(?<="(?:ts|timestamp)": ?)\d{13}/g, (ms) => String(Number(ms) + shift))
      .replace(/2026-12-26T[\d:.]+Z/g, (time) => new Date(Date.parse(time) + shift).toISOString());
  const file = box.write(log, moved(readFileSync(savedLog(`${agent}/${log}`), 'utf8')));
  box.write('cached.settings.json', readFileSync(savedLog('droid/cached.settings.json')));
  if (when === 'before') box.import(file);
  await box.proxy([], { input: moved(stream) });
  box.import(file, { reread: true });
  expect(box.total().tokens).toMatchObject({ input: 4200, cache_read: 2800, output: 131 });
});

test('a fork of a Continue session counts only its own replies', () => {
  const box = storeBox();
  const origin = readJson(savedLog('continue/cached.json'));
  const reply = {
    message: { role: 'assistant', content: 'Done.', usage: { prompt_tokens: 500, completion_tokens: 5 } },
  };
  const fork = {
    sessionId: 'fork',
    history: [...origin.history, reply],
    usage: { promptTokens: 500, completionTokens: 5 },
  };
  box.import([savedLog('continue/cached.json'), box.write('fork.json', JSON.stringify(fork))]);
  expect(box.total()).toMatchObject({ runs: 2, tokens: { input: 4200 + 500, output: 131 + 5 } });
});

test("reads Gemini CLI's older sessions, which are one document, as the lines that replace them", () => {
  const box = storeBox();
  const lines = fixture('gemini/json-output.transcript.jsonl');
  const [header, ...records] = parseLines(readFileSync(lines, 'utf8'));
  const messages = [...new Map(records.filter(({ id }) => id).map((record) => [record.id, record])).values()];
  box.import(box.write('session.json', `\uFEFF${JSON.stringify({ ...header, messages }, null, 2)}`));
  expect(served('gemini/json-output')).toMatchObject(box.total().tokens);
  expect(box.import(lines).requests.added).toBe(0);
});

test("reads Qwen Code's older sessions, which look like Gemini CLI's", () => {
  const box = storeBox();
  const tokens = { input: 1000, cached: 400, output: 30, thoughts: 10, total: 1030 };
  const messages = [
    { id: 'a', type: 'user', content: 'Fix the cart' },
    { id: 'b', type: 'qwen', content: 'Done.', model: 'qwen3-coder-plus', tokens },
  ];
  box.import(box.write('session.json', JSON.stringify({ sessionId: 's', projectHash: 'p', messages })));
  expect(box.report('agent').rows).toMatchObject([
    { key: 'qwen', tokens: { input: 600, cache_read: 400, output: 30, reasoning: 10 } },
  ]);
});
