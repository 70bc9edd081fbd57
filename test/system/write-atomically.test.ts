import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { writeAtomically } from '../../src/system/write-atomically.js';
import { makeTree } from '../setup/changes/tree.js';

test.each([undefined, 0o444, 0o775])('gives the file the mode %s, or keeps it private', (mode) => {
  const file = join(makeTree({ file: 'old' }), 'file');
  writeAtomically(file, 'new', { mode });
  expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual(['new', mode ?? 0o600]);
});

test('keeps the old content when only a part of the new fits', async () => {
  const folder = makeTree({ file: 'old' });
  const script = `import { writeAtomically } from './src/system/write-atomically.ts';
    process.on('SIGXFSZ', () => {});
    writeAtomically(process.argv[1], 'x'.repeat(5e6));`;
  const node = [process.execPath, '--import', 'tsx', '--input-type=module', '-e', script, join(folder, 'file')];
  const { stderr } = await execa('sh', ['-c', 'ulimit -f 2000; exec "$@"', 'sh', ...node], { reject: false });
  expect(stderr).toContain('EFBIG');
  expect([readdirSync(folder), readFileSync(join(folder, 'file'), 'utf8')]).toEqual([['file'], 'old']);
});
