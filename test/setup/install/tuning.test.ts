import { existsSync, readFileSync } from 'node:fs';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { HARNESS_BRIDGES } from '../../../bridges/index.js';
import { applyPlan } from '../../../src/setup/changes/apply.js';
import { describeChange } from '../../../src/setup/changes/describe.js';
import { makePlan } from '../../../src/setup/changes/plan.js';
import { planUninstall } from '../../../src/setup/install/plan-install.js';
import { planTuning, tuningTargetOf } from '../../../src/setup/install/plan-tuning.js';
import { sandbox } from '../../support/aac.js';

const SETTINGS = { compact_at: 130_000, tool_output_tokens: 2000 };

function harness(name: string, file: string, text?: string) {
  const box = sandbox();
  const path = text === undefined ? box.path(file) : box.write(file, text);
  const target = tuningTargetOf(box.cwd, { HOME: box.cwd, AAC_HOME: box.home });
  const bridge = HARNESS_BRIDGES.find((each) => each.name === name);
  const plan = (settings: object) => planTuning(target, bridge, { settings, models: ['acme/big.1'] });
  const carryOut = ({ changes, error }) => error ?? void applyPlan(target.data, makePlan(target.owner, changes));
  return {
    path,
    read: () => readFileSync(path, 'utf8'),
    edit: (from: string, to: string) => box.write(file, readFileSync(path, 'utf8').replace(from, to)),
    shown: async () =>
      makePlan(target.owner, (await plan(SETTINGS)).changes)
        .changes.map((change) => describeChange(change).diff)
        .join(''),
    apply: async (settings: object = SETTINGS) => carryOut(await plan(settings)),
    undo: () => carryOut(planUninstall(target, name)),
    current: async () => (await bridge.tuner()).current(target),
  };
}

const TOML =
  '#:schema x\r\nmodel = "a" # mine\r\ntool_output_token_limit = 9000 # why\r\n\r\n[profiles.b]\r\nmodel_auto_compact_token_limit = 5\r\n';
const FILES = [
  [
    'claude',
    '.claude/settings.json',
    '\uFEFF{\n\t"model": "mine",\n\t"autoCompactWindow": 400000\n}',
    { model: 'mine', autoCompactWindow: 163_000, bashOutputMaxChars: 8000 },
  ],
  [
    'codex',
    '.codex/config.toml',
    TOML,
    {
      model: 'a',
      model_auto_compact_token_limit: 130_000,
      tool_output_token_limit: 2000,
      profiles: { b: { model_auto_compact_token_limit: 5 } },
    },
  ],
  [
    'gemini',
    '.gemini/settings.json',
    '{\n  // mine\n  "model": { "name": "a" }\n}\n',
    {
      model: { name: 'a', compressionThreshold: expect.closeTo(0.124, 3) },
      tools: { truncateToolOutputThreshold: 8000 },
    },
  ],
  [
    'opencode',
    '.config/opencode/opencode.json',
    '{ "model": "mine", }',
    {
      model: 'mine',
      tool_output: { max_bytes: 8000 },
      provider: { acme: { models: { 'big.1': { limit: { context: 182_000, input: 150_000, output: 32_000 } } } } },
    },
  ],
] as const;

test.each(FILES)(
  '%s gets its own settings, reads them back, and is restored byte for byte',
  async (name, file, text, expected) => {
    const tuned = harness(name, file, text);
    expect(await tuned.apply()).toBeUndefined();
    expect((name === 'codex' ? parse : parseJsonc)(tuned.read())).toEqual(expected);
    expect(await tuned.current()).toEqual(SETTINGS);
    await tuned.apply({ compact_at: 150_000 });
    expect(await tuned.current()).toEqual({ ...SETTINGS, compact_at: 150_000 });
    tuned.undo();
    expect(tuned.read()).toBe(text);
  },
);

test.each(FILES)(
  "undoing %s keeps the user's later edit, and puts back the value that was replaced",
  async (name, file, text) => {
    const tuned = harness(name, file, text);
    await tuned.apply();
    tuned.edit('mine', 'changed');
    tuned.undo();
    expect(tuned.read()).toBe(text.replace('mine', 'changed'));
  },
);

test.each(FILES)('a file that was made for %s goes again', async (name, file) => {
  const tuned = harness(name, file);
  await tuned.apply();
  expect(await tuned.current()).toEqual(SETTINGS);
  tuned.undo();
  expect(existsSync(tuned.path)).toBe(false);
});

test.each(FILES)('the change that %s shows hides none of the values', async (name, file, text) => {
  expect(await harness(name, file, text).shown()).toMatch(/^(?!.*redacted).*\n\+.*\d000/s);
});

test('a tuned value that the user has changed is theirs', async () => {
  const tuned = harness('codex', '.codex/config.toml', 'model = "a"');
  await tuned.apply();
  tuned.edit('2000', '3000');
  await tuned.apply({ compact_at: 150_000 });
  tuned.undo();
  expect(tuned.read()).toBe('tool_output_token_limit = 3000\nmodel = "a"');
});

test('a file that does not parse is left alone', async () => {
  const tuned = harness('codex', '.codex/config.toml', 'model = ');
  expect(await tuned.apply()).toMatch(/config\.toml is left alone: invalid TOML on line 1/);
  expect(tuned.read()).toBe('model = ');
});
