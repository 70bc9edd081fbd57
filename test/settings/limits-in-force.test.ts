import { join } from 'node:path';
import { expect, test } from 'vitest';
import { limitsInForce, limitsText } from '../../src/settings/limits-in-force.js';
import { loadSettings } from '../../src/settings/load.js';
import { sandbox } from '../support/aac.js';

function configured(user: string, project: string) {
  const box = sandbox();
  box.write(join(box.home, 'aac.yaml'), user);
  box.write('aac.yaml', project);
  return { ...box, load: () => loadSettings(box) };
}

test("names each limit's reach, and leaves out one that the project may not raise", async () => {
  const user = 'limits: {max_cost: 5, max_steps: 50, max_time: 1h}\nhooks: {ignore_limits: [max_time]}';
  const box = configured(user, 'limits: {max_cost: 2, max_steps: 900}');
  const loaded = await box.load();
  expect(limitsInForce(loaded)).toMatchObject([
    { name: 'max_cost', limit: 2, scope: 'project', elsewhere: 5, file: box.path('aac.yaml') },
    { name: 'max_steps', limit: 50, scope: 'user', in_sessions: true },
    { name: 'max_time', scope: 'user', in_sessions: false },
  ]);
  expect(limitsText(loaded)).toContain(`max_cost $2.00: only this project, ${box.cwd}; other projects have $5.00`);
});

test("init, install, status and doctor say that a project's daily cap holds only there, and show a lift", async () => {
  const box = configured('', 'limits: {max_daily_cost: 5}');
  const env = { TZ: 'Asia/Kolkata', PATH: '' };
  await box.run(['lift', '1h', '--limit', 'max_daily_cost']);
  box.write('.git/HEAD', '');
  box.write('part/file', '');
  for (const command of [['init'], ['install', 'claude', '--dry-run'], ['status'], ['doctor']]) {
    const { stdout } = await box.run(command, { env, cwd: command[0] === 'init' ? box.path('part') : box.cwd });
    // The file that init has just written is the nearest one for its folder.
    expect(stdout).toMatch(command[0] === 'init' ? 'only in this project' : 'max_daily_cost $5.00: only this project');
    expect(stdout).toMatch(/Lifted until [\d :-]+ UTC\+05:30: max_daily_cost/);
  }
});
