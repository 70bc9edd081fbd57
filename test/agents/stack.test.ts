import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { claude, codex, testWorkspace } from '../rig/index.js';

// Codex drops descriptions when its list is over budget, so only the name is sure to show.
const LISTED = '- release-notes:';
const HARNESSES = [
  { cli: claude, command: 'claude -p --model $SMALL Hello' },
  { cli: codex, command: 'codex exec -m $SMALL Hello' },
];

for (const { cli, command } of HARNESSES) {
  test.each(['project', 'user'])(`${cli.name} offers the model a skill applied in %s scope`, async (scope) => {
    const workspace = await testWorkspace(cli);
    const request = async () => {
      const { steps } = await workspace.run(command, { scenario: { replies: [{ text: 'Hi.' }] } });
      return JSON.stringify(steps[0].body);
    };
    const choice = ['--catalog', resolve('fixtures/stack/catalog'), '--goal', 'release notes'];
    await workspace.run(['aac', 'stack', 'init', ...choice, '--target', cli.name, '--scope', scope]);
    expect(await request()).not.toContain(LISTED);
    expect(await workspace.run('aac stack apply --yes')).toMatchObject({ exitCode: 0 });
    expect(await request()).toContain(LISTED);
  });
}
