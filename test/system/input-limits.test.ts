import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { jsonExcess } from '../../protocol/json-size.js';
import { parseSettings, readSettingsFile } from '../../src/settings/settings-file.js';
import { parseYaml } from '../../src/system/text/parse-yaml.js';
import { readStreamText, readText } from '../../src/system/text/read-text.js';
import { parseTaskList } from '../../src/tasks/batches/task-list.js';
import { parseOutcomes } from '../../src/tasks/learning/outcomes/read-csv.js';
import { sandbox } from '../support/aac.js';

const MIB = 2 ** 20;
const times = (count: number, make: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => make(index)).join('');
const bomb = (first: string) =>
  `a0: &a0 ${first}\n${times(30, (i) => `a${i + 1}: &a${i + 1} [${`*a${i},`.repeat(9)}]\n`)}`;

test('reads a file of exactly the limit, and refuses one byte or line more', () => {
  const box = sandbox();
  const read = (text: string) => () => readText(box.write('f', text), '--f', { mebibytes: 1, lines: 2 });
  expect(read('x'.repeat(MIB))()).toHaveLength(MIB);
  expect(read('x'.repeat(MIB + 1))).toThrow(/^cannot read --f .*f: it is over the limit of 1 MiB$/);
  expect(read('a\r\nb\r\n')()).toBe('a\r\nb\r\n');
  expect(read('a\rb\rc')).toThrow('2 lines');
});

test('stops reading what has no end', async () => {
  async function* endless() {
    for (;;) yield Buffer.alloc(65_536);
  }
  await expect(readStreamText(endless(), '-', { mebibytes: 1 })).rejects.toThrow('1 MiB');
  expect(() => readSettingsFile('/dev/zero')).toThrow('1 MiB');
});

test('does not wait for a pipe in place of the settings', () => {
  const path = sandbox().path('aac.yaml');
  execFileSync('mkfifo', [path]);
  expect(() => readSettingsFile(path)).toThrow('it is a pipe');
});

test.each([
  ['['.repeat(200), undefined],
  ['['.repeat(201), 'it is over the limit of 200 levels of nesting'],
  [`["\\"${'[,'.repeat(600_000)}"]`, undefined],
  [`[${'0,'.repeat(500_000)}0]`, 'it is over the limit of 500,000 values'],
])('measures JSON text %#', (text, excess) => {
  expect(jsonExcess(text)).toBe(excess);
});

test.each([
  ['aliases of aliases', bomb('[x]'), /alias/],
  ['aliases of an empty list', bomb('[]'), /500,000 values/],
  ['a long text repeated', `a: &a ${'x'.repeat(MIB)}\nb: [${'*a,'.repeat(20)}]`, /16 MiB/],
  ['many aliases', times(1001, (i) => `- &a${i} x\n- *a${i}\n`), /1,000 aliases/],
  ['a value inside itself', 'a: &a [*a]', /200 levels/],
  ['deep nesting', `${'['.repeat(5000)}${']'.repeat(5000)}`, /200 levels/],
  ['many items', '- a\n'.repeat(100_000), /250,000 words/],
  ['a key given twice', 'a: 1\nb: 2\na: 3', /unique at line 3, column 1$/],
])('refuses YAML with %s', (_, text, message) => {
  expect(() => parseYaml(text)).toThrow(message);
});

test('names the first faults of settings that have thousands', () => {
  const text = times(5000, (i) => `key${i}: 1\n`);
  expect(() => parseSettings(text, 'f')).toThrow(/^(f: key\d+: unknown key.*\n){20}f: and more$/);
});

test('takes 10,000 tasks and 200 models, and no more', () => {
  const outcomes = (models: number) => `task_id,model,resolved,cost_usd\n${times(models, (i) => `t,m${i},1,1\n`)}`;
  expect(parseTaskList('goal\n'.repeat(10_000), 'f')).toHaveLength(10_000);
  expect(() => parseTaskList('goal\n'.repeat(10_001), 'f')).toThrow('f: it is over the limit of 10,000 tasks');
  expect(parseOutcomes(outcomes(200), 'f')).toHaveLength(200);
  expect(() => parseOutcomes(outcomes(201), 'f')).toThrow('200 models');
});

test.each([
  [16 * MIB, ''],
  [16 * MIB + 1, "aac: this hook's payload is ignored, as it is over the limit of 16 MiB\n"],
])('a hook exits 0 under a small heap, with a payload of %i bytes', async (bytes, stderr) => {
  const start = '{"session_id":"s","hook_event_name":"PostToolUse","tool_name":"Bash","tool_response":"✓';
  const input = `${start}${'x'.repeat(bytes - Buffer.byteLength(start) - 2)}"}`;
  const env = { NODE_OPTIONS: '--max-old-space-size=200', AAC_HOOK_BUDGET_MS: '60000' };
  expect(await sandbox().run(['hook', 'claude'], { input, env })).toMatchObject({ exitCode: 0, stdout: '', stderr });
});
