import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createOverlay } from '../../../bridges/gemini/steer/overlay.js';

const PLATFORMS = ['linux', 'win32'];

function setUp(files: string[], platform: string) {
  const root = mkdtempSync(join(tmpdir(), 'overlay-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const real = (name: string) => join(root, 'home/.gemini', name);
  for (const name of files) {
    mkdirSync(dirname(real(name)), { recursive: true });
    writeFileSync(real(name), 'old');
    utimesSync(real(name), 1, 1);
  }
  const overlay = createOverlay(join(root, 'home'), join(root, 'overlay'), {}, platform);
  const replace = (name: string) => {
    writeFileSync(join(root, 'next'), 'new');
    renameSync(join(root, 'next'), join(overlay.home, '.gemini', name));
  };
  return { overlay, real, replace, read: (name: string) => readFileSync(real(name), 'utf8') };
}

test.each(PLATFORMS)('sessions reach the real home at once, even one that is new (%s)', (platform) => {
  const { replace, read } = setUp([], platform);
  replace('tmp/session');
  expect(read('tmp/session')).toBe('new');
});

test.each(PLATFORMS)(
  'files that were created or replaced are kept, but never over settings or a newer file (%s)',
  (platform) => {
    const names = ['settings.json', 'projects.json', 'state.json'];
    const { overlay, real, replace, read } = setUp(names, platform);
    for (const name of [...names, 'installation_id']) replace(name);
    utimesSync(real('state.json'), new Date('2100-01-01'), new Date('2100-01-01'));
    overlay.keepNewFiles();
    expect([...names, 'installation_id'].map(read)).toEqual(['old', 'new', 'old', 'new']);
  },
);

test.each(PLATFORMS)(
  "the run's extension never reaches the real home, and deleting the overlay deletes nothing there (%s)",
  (platform) => {
    const { overlay, real, read } = setUp(['extensions/mine/file'], platform);
    overlay.keepNewFiles();
    rmSync(overlay.home, { recursive: true });
    expect(readdirSync(real('extensions'))).toEqual(['mine']);
    expect(read('extensions/mine/file')).toBe('old');
  },
);

test('needs no symbolic link to a file on Windows, and does not bring back one that the user deleted', () => {
  const { overlay, real } = setUp(['state.json'], 'win32');
  expect(lstatSync(join(overlay.home, '.gemini/state.json')).isFile()).toBe(true);
  rmSync(real('state.json'));
  overlay.keepNewFiles();
  expect(existsSync(real('state.json'))).toBe(false);
});
