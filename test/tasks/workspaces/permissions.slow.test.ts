import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { AAC } from '../../support/aac.js';
import { CHECK, FIXED } from '../project.js';
import { ONCE, type Project, scripted } from './checkout.js';

const IS_ROOT = process.getuid?.() === 0;
/** Without these powers, root is held to a file's mode like any user. It can still give files away. */
const AS_A_USER = IS_ROOT ? 'setpriv --bounding-set=-dac_override,-dac_read_search,-fowner' : '';

/** Gives what aac said. It throws unless the task passes. */
function task(p: Project, flags: string[] = []) {
  const words = [process.execPath, AAC, 'run', ...p.usual([...ONCE, ...flags])].map((word) => `'${word}'`);
  return p.sh(`${AS_A_USER} ${words.join(' ')} 2>&1`);
}

test.each([[[]], [['--in-place']]])('leaves alone what the user may not read, with %j', (flags) => {
  const p = scripted('');
  p.sh(`mkdir lib data cache node_modules; printf 'cache\\nnode_modules\\n' > .gitignore
    echo old > lib/a; git add -A; git commit -qm lib; echo mine | tee lib/a key data/a cache/a node_modules/a`);
  const [files, closed] = [p.files(), 'lib key data cache node_modules/a'];
  p.sh(`chmod 000 ${closed}`);
  task(p, flags);
  p.sh(`chmod 755 ${closed}; chmod 644 key node_modules/a`);
  expect(p.files()).toEqual({ ...files, 'sum.js': `644 ${FIXED}` });
});

test('names what the agent made unreadable, and does not take it for deleted', () => {
  const p = scripted('echo x > new; chmod 000 new notes');
  p.sh('mkdir notes; echo mine > notes/a');
  const files = p.files();
  expect(task(p)).toContain('you may not read new, notes');
  expect(p.files()).toEqual({ ...files, 'sum.js': `644 ${FIXED}` });
});

test.runIf(IS_ROOT)('goes on in a clean workspace when a check leaves files of another user', async () => {
  const p = scripted('');
  const check = `test ! -e out && mkdir out && touch out/x && chown -R 65534 out && ${CHECK}`;
  expect(task(p, ['--verify', check])).toContain(`delete ${p.home}/undeletable`);
  expect(p.read('sum.js')).toBe(FIXED);
  expect(p.sh('find "$AAC_HOME/undeletable" -type f ! -path "*/out/x"')).toBe('');
  expect(readdirSync(`${p.home}/tasks`, { recursive: true }).filter((path) => path.includes('out'))).toEqual([]);
});
