import { spawnSync } from 'node:child_process';
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { applyPlan } from '../../../src/setup/changes/apply.js';
import { findJournal } from '../../../src/setup/changes/journal.js';
import { makePlan } from '../../../src/setup/changes/plan.js';
import { writtenFiles } from '../../../src/setup/changes/record.js';
import { recover } from '../../../src/setup/changes/recover.js';
import { KILL_AT_WRITE, makeTree, readTree } from './tree.js';

const OLD = { 'edit.json': 'old', 'gone.txt': 'bye' };
const NEW = { 'edit.json': 'new', made: null, 'made/new.txt': 'hello' };
const CHANGES = [
  { path: 'edit.json', before: 'old', after: 'new' },
  { path: 'made/new.txt', before: null, after: 'hello' },
  { path: 'gone.txt', before: 'bye', after: null },
];

function buildApplier() {
  const outfile = join(makeTree(), 'apply.cjs');
  const contents = `import { applyPlan } from './apply.js'; import { makePlan } from './plan.js';
    applyPlan('../home', makePlan('test', ${JSON.stringify(CHANGES)}));`;
  buildSync({ stdin: { contents, resolveDir: 'src/setup/changes' }, bundle: true, platform: 'node', outfile });
  return (write: number) => {
    const root = makeTree({ 'user/edit.json': 'old', 'user/gone.txt': 'bye' });
    const [user, home] = [join(root, 'user'), join(root, 'home')];
    const env = { KILL_AT_WRITE: String(write) };
    const { status, signal } = spawnSync(process.execPath, ['-r', KILL_AT_WRITE, outfile], { cwd: user, env });
    expect(signal ?? status).toBeOneOf(['SIGKILL', 0]);
    return { root, user, home, finished: status === 0 };
  };
}

test('a kill at any write leaves whole files, and recovery reaches either side', () => {
  const killAt = buildApplier();
  let interrupted = 0;
  for (let write = 1, done = false; !done; write++) {
    const { root, user, home, finished } = killAt(write);
    done = finished;
    const left = readTree(user);
    for (const { path, before, after } of CHANGES) expect(left[path] ?? null).toBeOneOf([before, after]);
    if (!findJournal(home)) {
      expect(left).toEqual(writtenFiles(home).length > 0 ? NEW : OLD);
      continue;
    }
    interrupted++;
    expect(() => applyPlan(home, makePlan('test', []))).toThrow('aac recover');
    const crashed = makeTree();
    cpSync(root, crashed, { recursive: true, preserveTimestamps: true });

    recover(home, 'undo');
    expect([readTree(user), writtenFiles(home), findJournal(home)]).toEqual([OLD, [], undefined]);

    rmSync(root, { recursive: true });
    cpSync(crashed, root, { recursive: true, preserveTimestamps: true });
    recover(home, 'finish');
    expect([readTree(user), writtenFiles(home).length, findJournal(home)]).toEqual([NEW, 2, undefined]);
  }
  expect(interrupted).toBeGreaterThan(10);
});

test('recovery leaves a file that the user edited after the crash', () => {
  const killAt = buildApplier();
  let write = 15;
  let crash = killAt(write);
  while (!findJournal(crash.home) && !crash.finished) crash = killAt(++write);
  writeFileSync(join(crash.user, 'edit.json'), 'mine');
  expect(recover(crash.home, 'finish')?.skipped).toEqual([join(crash.user, 'edit.json')]);
  expect(readTree(crash.user)).toEqual({ ...NEW, 'edit.json': 'mine' });
});
