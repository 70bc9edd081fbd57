import { spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { HARNESS_BRIDGES } from '../../../bridges/index.js';
import { findJournal } from '../../../src/setup/changes/journal.js';
import { checkStack } from '../../../src/setup/stack/checkup.js';
import { planSchema } from '../../../src/setup/stack/schemas.js';
import { KILL_AT_WRITE, makeTree, readTree } from '../changes/tree.js';

const PROFILE = resolve('fixtures/stack/profile.json');

function setUp(files: Record<string, string> = {}) {
  const [project, home, data, catalog] = [makeTree(files), makeTree(), makeTree(), makeTree()];
  cpSync('fixtures/stack/catalog', catalog, { recursive: true });
  const run = (args: string[], env = {}) =>
    spawnSync(process.execPath, [resolve('dist/aac.cjs'), ...args], {
      cwd: project,
      encoding: 'utf8',
      env: { HOME: home, USERPROFILE: home, AAC_HOME: data, ...env },
    });
  const stack = (...args: string[]) => run(['stack', ...args]);
  const json = (...args: string[]) => JSON.parse(stack(...args, '--json').stdout);
  const init = (...args: string[]) => expect(stack('init', '--catalog', catalog, ...args)).toMatchObject({ status: 0 });
  const setSkills = (skills: string[]) => {
    const path = join(project, 'aac-stack.json');
    writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), skills }));
  };
  const check = () => checkStack({ project, home, data, env: {}, bridges: HARNESS_BRIDGES });
  return { project, home, data, catalog, run, stack, json, init, setSkills, check };
}

test('recommends within the policy, and says what it left out', () => {
  const { json, catalog } = setUp();
  const result = json('recommend', '--catalog', catalog, '--profile', PROFILE);
  expect(result.recommended.map(({ id }) => id).sort()).toEqual(['release-notes', 'schema-changes', 'sql-style']);
  expect(result).toMatchObject({ discovery: [{ id: 'flaky-tests' }], uncovered_goals: ['flaky tests', 'purge cache'] });
});

test("installs an approved plan and removes it again, leaving the user's own skill", async () => {
  const { project, stack, json, init, setSkills, check } = setUp({ '.claude/skills/mine/SKILL.md': 'mine' });
  init('--profile', PROFILE);
  const before = readTree(project);
  const plan = planSchema.parse(json('plan'));
  expect([plan.operations.length, (await check())?.length]).toEqual([6, 6]);
  expect(stack('apply')).toMatchObject({ status: 125, stderr: expect.stringContaining(plan.digest) });
  expect(readTree(project)).toEqual(before);

  expect(json('apply', '--approve', plan.digest).status).toBe('applied');
  expect(readTree(join(project, '.agents/skills/release-notes'))).toEqual(
    readTree('fixtures/stack/catalog/release-notes'),
  );
  expect(statSync(join(project, '.claude/skills/release-notes/scripts/commits.sh')).mode & 0o100).toBe(0o100);
  expect([json('apply', '--yes').status, json('diff').in_step, await check()]).toEqual(['unchanged', true, []]);
  expect(json('status').harnesses.find(({ harness }) => harness === 'claude').skills).toMatchObject([
    { id: 'mine', origin: 'other' },
    // 10 for the listing, and 13 + 56 bytes at four a token.
    { id: 'release-notes', origin: 'aac', tokens_per_request: 28 },
    { id: 'schema-changes' },
    { id: 'sql-style' },
  ]);

  setSkills([]);
  stack('apply', '--yes');
  expect(readTree(project)).toEqual({ ...before, 'aac-stack.json': expect.any(String) });
});

test('a saved plan is refused once it or the manifest has changed', () => {
  const { project, stack, json, init, setSkills } = setUp();
  init('--skill', 'sql-style');
  const plan = json('plan', '--out', 'plan.json');
  writeFileSync(join(project, 'edited.json'), JSON.stringify({ ...plan, operations: [] }));
  expect(stack('apply', '--plan', 'edited.json', '--yes').status).toBe(125);
  setSkills(['release-notes']);
  expect(stack('apply', '--plan', 'plan.json', '--yes').status).toBe(125);
  setSkills(['sql-style']);
  expect(json('apply', '--plan', 'plan.json', '--approve', plan.digest).status).toBe('applied');
});

test('a changed catalog is refused until it is accepted, and then updates the skill', () => {
  const { project, catalog, stack, json, init } = setUp();
  init('--skill', 'release-notes');
  stack('apply', '--yes');
  rmSync(join(catalog, 'release-notes/scripts'), { recursive: true });
  expect(stack('validate')).toMatchObject({ status: 1, stdout: expect.stringContaining('the catalog has changed') });
  expect(stack('apply', '--yes').status).toBe(125);
  init('--skill', 'release-notes', '--force');
  expect(json('apply', '--yes').status).toBe('applied');
  expect(Object.keys(readTree(join(project, '.claude/skills/release-notes')))).toEqual(['SKILL.md']);
});

test.each(['SKILL.md', 'added.md'])('a local edit of %s blocks the apply until the folder is moved away', (file) => {
  const { project, stack, init, setSkills } = setUp();
  init('--skill', 'sql-style', '--target', 'claude');
  stack('apply', '--yes');
  appendFileSync(join(project, '.claude/skills/sql-style', file), 'mine');
  setSkills(['release-notes']);
  const before = readTree(project);
  expect(stack('apply', '--yes')).toMatchObject({ status: 125, stderr: expect.stringContaining(file) });
  expect(readTree(project)).toEqual(before);
  rmSync(join(project, '.claude/skills/sql-style'), { recursive: true });
  expect(stack('apply', '--yes').status).toBe(0);
});

test("someone else's skill of the same name is never replaced, nor removed when it is identical", () => {
  const { project, catalog, stack, init, setSkills } = setUp({ '.claude/skills/sql-style/SKILL.md': 'mine' });
  init('--skill', 'sql-style');
  expect(stack('apply', '--yes').stderr).toContain('aac did not install');
  cpSync(join(catalog, 'sql-style'), join(project, '.claude/skills/sql-style'), { recursive: true });
  expect(stack('apply', '--yes').status).toBe(0);
  setSkills([]);
  stack('apply', '--yes');
  expect(Object.keys(readTree(project)).filter((path) => path.endsWith('.md'))).toEqual([
    '.claude/skills/sql-style/SKILL.md',
  ]);
});

test('installs for the user, once when the two harnesses share a folder', () => {
  const { home, json, init } = setUp();
  mkdirSync(join(home, '.agents'));
  symlinkSync('.agents', join(home, '.claude'));
  init('--skill', 'sql-style', '--scope', 'user');
  expect(json('apply', '--yes').operations).toMatchObject([{ folder: join(home, '.agents/skills/sql-style') }]);
});

test.each(['finish', 'undo'])('an apply that is killed midway can %s', (how) => {
  const { project, data, run, stack, json, init } = setUp();
  init('--profile', PROFILE);
  const before = readTree(project);
  run(['stack', 'apply', '--yes'], { NODE_OPTIONS: `--require "${KILL_AT_WRITE}"`, KILL_AT_WRITE: '48' });
  expect(findJournal(data)).toBeDefined();
  expect(readTree(project)).not.toEqual(before);
  expect(stack('apply', '--yes').stderr).toContain('aac recover');
  expect(run(['recover']).stderr).toContain('--finish or --undo');
  expect(run(['recover', `--${how}`]).status).toBe(0);
  if (how === 'undo') expect(readTree(project)).toEqual(before);
  expect(json('diff').in_step).toBe(how === 'finish');
});

test("a catalog's text cannot act on the terminal", () => {
  const row = { id: 'bell', description: 'Ring \x1b[2J\x1b]0;title\x07 the bell', risk: '\x1b[31m' };
  const { stack } = setUp({ 'index.jsonl': JSON.stringify(row) });
  for (const args of [
    ['search', 'bell'],
    ['recommend', '--goal', 'bell'],
  ]) {
    const { stdout } = stack(...args, '--catalog', 'index.jsonl');
    expect([stdout.includes('bell'), stdout.includes('\x1b')]).toEqual([true, false]);
  }
});
