import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { lockHolder, tryLock, withLock } from '../../src/system/lock.js';
import { makeTree } from '../setup/changes/tree.js';

const deadPid = async () => {
  const child = execa('true');
  await child;
  return child.pid;
};

test('waiters in several processes take turns after a holder has died', async () => {
  const folder = makeTree({ count: '0' });
  writeFileSync(join(folder, `by-${await deadPid()}`), '');
  const script = `
    import { readFileSync, writeFileSync } from 'node:fs';
    import { withLock } from './src/system/lock.ts';
    const [prefix, file] = process.argv.slice(1);
    await Promise.all(Array.from({ length: 20 }, () => withLock(prefix, 60_000, async () => {
      const count = Number(readFileSync(file, 'utf8'));
      await new Promise(setImmediate);
      writeFileSync(file, String(count + 1));
    })));`;
  const args = ['--import', 'tsx', '--input-type=module', '-e', script, join(folder, 'by-'), join(folder, 'count')];
  await Promise.all([1, 2, 3].map(() => execa(process.execPath, args)));
  expect(readFileSync(join(folder, 'count'), 'utf8')).toBe('60');
  expect(readdirSync(folder)).toEqual(['count']);
});

test('names a live holder, and gives up on it in time', async () => {
  const prefix = join(makeTree({ [`by-${process.ppid}`]: '' }), 'by-');
  expect(tryLock(prefix)).toEqual({ holder: process.ppid });
  expect(await withLock(prefix, 0, async () => 'done')).toBeUndefined();
});

test.runIf(process.platform === 'linux')('a process that only has the ID of a holder holds nothing', () => {
  const prefix = join(makeTree({ [`by-${process.ppid}`]: `${process.ppid}:earlier` }), 'by-');
  expect(lockHolder(prefix)).toBeUndefined();
});
