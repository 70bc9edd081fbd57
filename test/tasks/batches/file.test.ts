import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { branchOf } from '../../../src/tasks/batches/branch-names.js';
import { parseTaskList } from '../../../src/tasks/batches/task-list.js';
import { ROOT } from '../../support/aac.js';
import { graphProject, writes } from './stages.js';

test.each([
  ['- {id: a, goal: x, needs: b}\n- {id: b, goal: x, needs: a}', 'line 1, task 1: there is a cycle: a needs b needs a'],
  ['- x\n- goal: y\n  needs: [z]', 'line 3, task 2: it needs "z", but no stage has that id'],
  ['- {id: a, goal: x}\n\n- {id: a, goal: y}', 'line 3, task 2: two tasks have the id "a"'],
  ['- goal: x\n  neds: [a]', 'line 2, task 1: neds: unknown key'],
  ['- goal: x\n  run: y', 'line 2, task 1: goal and run cannot be in one stage'],
  ['- run: x\n  models: opus', 'line 2, task 1: models has no meaning beside run'],
  ['- id: a', 'line 1, task 1: it has no goal, ask or run'],
  ['- x\n'.repeat(10_001), 'line 10001'],
])('a fault in a graph names its line (%#)', (text, message) => {
  expect(() => parseTaskList(text, 'tasks.yaml')).toThrow(message);
});

test('a checklist gives its open items, with wrapped lines joined', () => {
  const text =
    '# Tonight\r\n\r\nSome notes.\r\n- [ ] Quote commas\r\n  in the export\r\n- [x] Done\r\n  already\r\n* [ ] Second\r\n\r\nThe end.';
  expect(parseTaskList(text, 'TODO.md').map(({ goal }) => goal)).toEqual(['Quote commas in the export', 'Second']);
});

test("a branch's name holds only what git takes", () => {
  expect(branchOf('12345678-9', '../fix: the $(thing).lock')).toBe('12345678-fix-the-thing-lock');
});

test('the JSON Schema takes the built-in workflows and short forms, and no misspelt key', () => {
  const fits = new Ajv({ allowUnionTypes: true }).compile(
    JSON.parse(readFileSync(join(ROOT, 'dist/schema/tasks.json'), 'utf8')),
  );
  const folder = join(ROOT, 'examples/workflows');
  const files = readdirSync(folder).map((name) => parse(readFileSync(join(folder, name), 'utf8')));
  const short = ['A goal', { ask: 'Why?', models: 'opus', needs: 1, limits: { max_cost: 2, max_time: '5m' } }];
  expect([...files, short, [{ gaol: 'x' }]].map((file) => fits(file))).toEqual([true, true, true, true, true, false]);
});

test('a goal with no check is refused before anything runs', async () => {
  const p = graphProject();
  const { exitCode, stderr } = await p.graph([writes('a'), { goal: 'x' }]);
  expect([exitCode, p.calls(), stderr]).toEqual([
    125,
    [],
    expect.stringContaining('line 2, task 2: there is no check'),
  ]);
});

test('--dry-run draws the graph with its expected total cost', async () => {
  const p = graphProject();
  const flags = p.flagsFor([{ id: 'c', run: 'true', needs: ['b'] }, writes('b', ['a']), writes('a')]);
  const { stdout } = await p.run(['run', ...flags, '--dry-run']);
  expect(stdout).toMatch(/^a .*\n└▸ b +a .*\n└──▸ c +b +run/m);
  // A typical task has 542,000 tokens of input at $1 a million, and 8,000 of output at $5.
  expect(stdout).toContain('Expected total cost of 3 stages: ~$1.16');
  expect(p.calls()).toEqual([]);
});
