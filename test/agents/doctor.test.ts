import { expect, test } from 'vitest';
import { claude, codex, gemini, opencode, testWorkspace } from '../rig/index.js';
import { readTree } from '../setup/changes/tree.js';

test("reads each real CLI's version, finds Codex hooks that have lost their trust, and changes nothing", async () => {
  const workspace = await testWorkspace(codex, claude, gemini, opencode);
  const examine = async () => {
    const { findings } = JSON.parse((await workspace.run('aac doctor --json')).stdout);
    return Object.fromEntries(findings.map((found) => [found.check, found]));
  };
  await workspace.run('aac install codex --yes');
  const config = workspace.read('~/.codex/config.toml');
  workspace.write('~/.codex/config.toml', config.replaceAll(/sha256:\w/g, 'sha256:x'));
  const before = readTree(workspace.home);
  const found = await examine();
  expect(readTree(workspace.home)).toEqual(before);
  for (const { name, version } of [codex, claude, gemini, opencode]) expect(found[name].detail).toContain(version);
  expect(found['codex hooks']).toMatchObject({ status: 'problem', detail: expect.stringContaining('not trusted') });

  await workspace.run(`${found['codex hooks'].remedy} --yes`);
  expect((await examine())['codex hooks'].status).toBe('ok');
});
