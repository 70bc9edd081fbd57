import { expect, test } from 'vitest';
import { cline } from '../../../bridges/cline/index.js';
import { sandbox } from '../../support/aac.js';

test('edits need a flag only where the command or a setting has switched approval off', async () => {
  const box = sandbox();
  const env = { CLINE_DIR: box.path('user') };
  const flags = (...args: string[]) => cline.flagsToEdit?.({ cwd: box.cwd, env, command: ['cline', ...args] });
  const approve = ['--auto-approve', 'true'];
  expect([await flags(), await flags('--auto-approve', 'false')]).toEqual([undefined, approve]);
  box.write('user/data/settings/global-settings.json', '{ "toolAutoApprove": false }');
  expect([await flags(), await flags(...approve), await flags('-y')]).toEqual([approve, undefined, undefined]);
  box.write('user/plugins/own.js', '');
  expect(await flags()).toEqual({ perhaps: approve });
});
