import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createOverlay, lendProviders } from '../../../bridges/cline/overlay.js';
import { sandbox } from '../../support/aac.js';

test("the overlay has the user's rules, and lists the user's plugins by their real paths", () => {
  const box = sandbox();
  box.write('user/rules/style.md', 'Be brief.');
  box.write('user/plugins/kit/package.json', JSON.stringify({ cline: { plugins: [{ paths: ['main.js'] }] } }));
  box.write('user/plugins/kit/helper.js', '');
  const own = [box.write('user/plugins/guard.ts', ''), box.write('user/plugins/kit/main.js', '')];
  createOverlay(join(box.cwd, 'user'), join(box.cwd, 'overlay'), box.write('plugin.mjs', ''));
  expect(box.read('overlay/rules/style.md')).toBe('Be brief.');
  expect(JSON.parse(box.read('overlay/plugins/aac/package.json')).cline.plugins).toEqual([
    { paths: [...own, 'aac.js'] },
  ]);
});

test('a login that Cline renews reaches the real file, and the model of the run does not', () => {
  const box = sandbox();
  const file = (model: string, accessToken: string) => ({
    providers: { p: { settings: { model, auth: { accessToken } } } },
  });
  const real = box.write('providers.json', JSON.stringify(file('mine', 'old')));
  const keepLogins = lendProviders(real, join(box.cwd, 'copy.json'));
  box.write('copy.json', JSON.stringify(file('rung', 'old')));
  keepLogins();
  expect(readFileSync(real, 'utf8')).toBe(JSON.stringify(file('mine', 'old')));
  box.write('copy.json', JSON.stringify(file('rung', 'new')));
  keepLogins();
  expect(JSON.parse(readFileSync(real, 'utf8'))).toEqual(file('mine', 'new'));
});
