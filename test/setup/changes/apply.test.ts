import { chmodSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { applyPlan } from '../../../src/setup/changes/apply.js';
import { reviewAndApply } from '../../../src/setup/changes/consent.js';
import { findJournal } from '../../../src/setup/changes/journal.js';
import { makePlan } from '../../../src/setup/changes/plan.js';
import { exactUndo, writtenFiles } from '../../../src/setup/changes/record.js';
import { makeTree, readTree } from './tree.js';

const ORIGINAL = '\uFEFF{\r\n  "token": "canary"\r\n}';

function setUp(parse?: (text: string) => unknown) {
  const [user, home] = [makeTree({ 'settings.json': ORIGINAL }), makeTree()];
  const settings = join(user, 'settings.json');
  const plan = makePlan('test', [
    { path: join(user, 'a/b/plugin.js'), before: null, after: 'plugin' },
    { path: settings, before: ORIGINAL, after: `${ORIGINAL}\r\n`, parse },
  ]);
  const undo = () =>
    makePlan(
      'test',
      writtenFiles(home, 'test').flatMap((file) => exactUndo(home, file) ?? []),
    );
  return { user, home, settings, plan, undo };
}

test('applying and undoing leaves the same bytes, mode and folders', () => {
  const { user, home, settings, plan, undo } = setUp();
  chmodSync(settings, 0o640);
  expect(applyPlan(home, plan).changed).toBe(true);
  expect(readTree(user)['a/b/plugin.js']).toBe('plugin');
  applyPlan(home, undo());
  expect(readTree(user)).toEqual({ 'settings.json': ORIGINAL });
  expect(statSync(settings).mode & 0o777).toBe(0o640);
  expect(writtenFiles(home)).toEqual([]);
});

test('a second apply writes nothing', () => {
  const { home, plan } = setUp();
  applyPlan(home, plan);
  const before = readTree(home);
  expect(applyPlan(home, plan).changed).toBe(false);
  expect(readTree(home)).toEqual(before);
});

test('a secret is kept only in backups, and all that is kept is owner-only', () => {
  const { home, plan } = setUp();
  applyPlan(home, plan);
  const kept = Object.entries(readTree(home));
  expect(kept.filter(([, text]) => text?.includes('canary'))).toEqual([[expect.stringContaining('backups'), ORIGINAL]]);
  for (const [name] of kept) expect(statSync(join(home, name)).mode & 0o077).toBe(0);
});

test('an edit by the user is never undone, even after aac has written again', () => {
  const { user, home, settings, plan, undo } = setUp();
  applyPlan(home, plan);
  writeFileSync(settings, 'edited');
  writeFileSync(join(user, 'a/mine'), 'mine');
  applyPlan(home, makePlan('test', [{ path: settings, before: 'edited', after: 'edited, updated' }]));
  applyPlan(home, undo());
  expect(readTree(user)).toEqual({ a: null, 'a/mine': 'mine', 'settings.json': 'edited, updated' });
});

test('drift refuses the whole plan', () => {
  const { user, home, settings, plan } = setUp();
  writeFileSync(settings, 'edited');
  expect(() => applyPlan(home, plan)).toThrow(`${settings} changed after the plan was made`);
  expect(readTree(user)).toEqual({ 'settings.json': 'edited' });
});

test('a result that does not parse is rolled back, without quoting it', () => {
  let calls = 0;
  const { user, home, plan } = setUp((text) => calls++ === 0 || JSON.parse(`x${text}`));
  expect(() => applyPlan(home, plan)).toThrow(/^\S+ would not parse[^"]+rolled back\.$/);
  expect([readTree(user), writtenFiles(home), findJournal(home)]).toEqual([
    { 'settings.json': ORIGINAL },
    [],
    undefined,
  ]);
});

test.each(['old', null])('a symlinked dotfile stays a link (its target holds %s)', (before) => {
  const user = makeTree(before ? { 'dotfiles/real': before } : {});
  symlinkSync('dotfiles/real', join(user, 'link'));
  applyPlan(makeTree(), makePlan('test', [{ path: join(user, 'link'), before, after: 'new' }]));
  expect(lstatSync(join(user, 'link')).isSymbolicLink()).toBe(true);
  expect(readFileSync(join(user, 'dotfiles/real'), 'utf8')).toBe('new');
});

test("a live process's lock refuses the apply", () => {
  const { home, plan } = setUp();
  mkdirSync(join(home, 'changes/locks'), { recursive: true });
  writeFileSync(join(home, 'changes/locks', String(process.ppid)), '');
  expect(() => applyPlan(home, plan)).toThrow(`process ${process.ppid}`);
});

function terminalTyping(answer: string, isTTY = true) {
  const open = () => Object.assign(new PassThrough(), { isTTY });
  return { stdin: open().end(answer), stdout: open() };
}

test.each([
  [{}, 'y\n', 'applied'],
  [{}, '\n', 'declined'],
  [{}, '', 'declined'],
  [{ yes: true }, '', 'applied'],
  [{ yes: true, dryRun: true }, '', 'planned'],
])('consent %j with the answer %j is %s', async (flags, answer, status) => {
  const { user, home, plan } = setUp();
  const terminal = terminalTyping(answer);
  expect((await reviewAndApply(home, plan, { ...flags, terminal })).status).toBe(status);
  expect(['a' in readTree(user), 'changes' in readTree(home)]).toEqual([status === 'applied', status === 'applied']);
  expect(String(terminal.stdout.read())).toContain('+plugin');
});

test('without a terminal, or with JSON, only --yes or the right digest applies', async () => {
  const { home, plan } = setUp();
  const review = (flags: object, isTTY = false) =>
    reviewAndApply(home, plan, { ...flags, terminal: terminalTyping('y\n', isTTY) });
  await expect(review({})).rejects.toThrow(`--approve ${plan.digest}`);
  await expect(review({ json: true }, true)).rejects.toThrow('--yes');
  await expect(review({ approve: 'abc', yes: true })).rejects.toThrow('not the plan that was approved');
  expect((await review({ approve: plan.digest })).status).toBe('applied');
});
