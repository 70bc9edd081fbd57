import { chmodSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { HARNESS_BRIDGES } from '../../../bridges/index.js';
import { recover } from '../../../src/setup/changes/recover.js';
import { checkHooks } from '../../../src/setup/install/check.js';
import { sandbox } from '../../support/aac.js';
import { KILL_AT_WRITE, makeTree, readTree } from '../changes/tree.js';

const CANARY = 'c4n4ry-0123456789';
const CLAUDE = '.claude/settings.json';
const HOME = {
  [CLAUDE]: `{\n  "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]},\n  "env": {"X": "${CANARY}"}\n}\n`,
  '.claude.json': `{"primaryApiKey":"${CANARY}"}`,
  '.codex/config.toml': `# mine\r\nmodel = "a"\r\n\r\n[mcp_servers.mine.env]\r\nX = "${CANARY}"\r\n`,
  '.gemini/settings.json': '\uFEFF{\r\n\t// mine\r\n\t"theme": "dark"\r\n}',
  '.config/opencode/opencode.jsonc': `{\n  "provider": {"a": {"options": {"apiKey": "${CANARY}"}}}, // mine\n}\n`,
};

/** A home with these files, and no harness on PATH. */
function user(files: Record<string, string> = HOME) {
  const box = sandbox();
  const home = makeTree(files);
  const env = { HOME: home, AAC_HOME: box.home, PATH: box.cwd, MY_TOKEN: CANARY };
  const aac = (line: string, more = {}) => box.run(line.split(' '), { env: { ...env, ...more } });
  const edit = (name: string, change: (text: string) => string) =>
    writeFileSync(join(home, name), change(readFileSync(join(home, name), 'utf8')));
  return { box, home, env, aac, edit, tree: () => readTree(home) };
}

test('writes only with consent, changes nothing the second time, and leaves every byte as it was', async () => {
  const { aac, tree, box } = user();
  const before = tree();
  const planned = await aac('install --dry-run --json');
  const refused = await aac('install');
  expect(refused).toMatchObject({ exitCode: 125, stderr: expect.stringContaining('--yes') });
  expect(tree()).toEqual(before);

  const applied = await aac(`install --approve ${JSON.parse(planned.stdout).digest}`);
  expect(applied.exitCode).toBe(0);
  for (const name of Object.keys(HOME)) expect(tree()[name], name).toMatch(/aac\.cjs|hook\.cjs/);
  expect(JSON.parse(tree()[CLAUDE]).hooks.Stop).toHaveLength(2);
  expect(JSON.parse((await aac('install --yes --json')).stdout).status).toBe('unchanged');

  const removed = await aac('uninstall --yes');
  expect(tree()).toEqual(before);
  const stored = Object.entries(readTree(box.home)).filter(([name]) => !name.includes('backups'));
  expect(
    JSON.stringify([stored, ...[planned, refused, applied, removed].map(({ stdout, stderr }) => stdout + stderr)]),
  ).not.toContain(CANARY);
});

test('keeps the edits that the user made in between', async () => {
  const { aac, tree, edit } = user();
  const edits: [string, string, string][] = [
    [CLAUDE, 'say done', 'say over'],
    ['.claude.json', '{', '{"starts":2,'],
    ['.codex/config.toml', '"a"', '"b"'],
    ['.gemini/settings.json', 'dark', 'light'],
    ['.config/opencode/opencode.jsonc', '// mine', '// still mine'],
  ];
  const expected = tree();
  await aac('install --yes');
  for (const [name, from, to] of edits) {
    edit(name, (text) => text.replace(from, to));
    expected[name] = expected[name].replace(from, to);
  }
  await aac('uninstall --yes');
  expect(tree()).toEqual(expected);
});

test('leaves alone what is not provably its own', async () => {
  const own = '{"statusLine": {"type": "command", "command": "mine"}}';
  const { aac, tree, edit } = user({ [CLAUDE]: own });
  expect((await aac('install --yes')).stdout).toMatch(/statusLine in .* is your own/);
  edit('.claude.json', (text) => text.replace('"mcp"', '"mcp", "--mine"'));
  expect((await aac('uninstall --yes')).stdout).toMatch(/mcpServers\.aac in .* was edited/);
  expect(tree()).toMatchObject({ [CLAUDE]: own, '.claude.json': expect.stringContaining('--mine') });
});

test('leaves a harness alone whose file does not parse, and installs the others', async () => {
  const broken = `{\n"env": {"X": ${CANARY}}}`;
  const { aac, tree } = user({ [CLAUDE]: broken, '.gemini/settings.json': '' });
  const { exitCode, stderr } = await aac('install --yes');
  expect([exitCode, stderr]).toEqual([125, expect.stringMatching(/settings\.json is left alone: .* on line 2\n$/)]);
  expect(Object.keys(tree())).not.toContain('.claude.json');
  expect(tree()).toMatchObject({ [CLAUDE]: broken, '.gemini/settings.json': expect.stringContaining('hook.cjs') });
});

test('writes through a symbolic link, and keeps the mode', async () => {
  const { aac, home, tree } = user({ 'dotfiles/gemini.json': '{}' });
  const [real, link] = [join(home, 'dotfiles/gemini.json'), join(home, '.gemini/settings.json')];
  chmodSync(real, 0o664);
  mkdirSync(join(home, '.gemini'));
  symlinkSync(real, link);
  await aac('install gemini --yes');
  expect([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o664]);
  expect(tree()['dotfiles/gemini.json']).toContain('hook.cjs');
});

test('installs in a project, and uninstalls one harness at a time', async () => {
  const { aac, box, tree } = user();
  const before = tree();
  await aac('install --yes --scope project');
  expect(tree()).toEqual(before);
  const plugin = await import(pathToFileURL(box.write('plugin.mjs', box.read('.opencode/plugins/aac.js'))).href);
  expect(await plugin.default({ client: {}, directory: box.cwd })).toHaveProperty(['chat.params']);
  await aac('uninstall claude codex opencode --yes --scope project');
  expect(Object.keys(readTree(box.cwd))).toEqual(['.gemini', '.gemini/settings.json', 'plugin.mjs']);
});

test('the check names hooks that are gone, switched off or not trusted', async () => {
  const { aac, box, env, edit } = user();
  await aac('install claude codex gemini --yes');
  edit(CLAUDE, () => '{"disableAllHooks": true}');
  const checks = await checkHooks({ cwd: box.cwd, env, bridges: HARNESS_BRIDGES });
  expect(checks).toMatchObject([
    {
      harness: 'claude',
      problems: [
        { problem: expect.stringContaining('disableAllHooks') },
        { problem: expect.stringContaining('hooks are missing'), remedy: 'aac install claude' },
      ],
    },
    { harness: 'codex', problems: [{ problem: expect.stringContaining('not trusted') }] },
    { harness: 'opencode', scopes: [], problems: [] },
    { harness: 'gemini', scopes: ['user'], problems: [] },
  ]);
});

test('killed at any write, it leaves each file old or new, and recovers', async () => {
  const files = { [CLAUDE]: HOME[CLAUDE] };
  const whole = user(files);
  await whole.aac('install --yes');
  const finished = whole.tree();
  let kills = 0;
  for (let exitCode: number | null = null; exitCode === null; kills += 1) {
    const { aac, tree, box } = user(files);
    const killer = { NODE_OPTIONS: `--require ${KILL_AT_WRITE}`, KILL_AT_WRITE: String(kills + 1) };
    ({ exitCode } = await aac('install --yes', killer));
    for (const name of [CLAUDE, '.claude.json']) expect([files[name], finished[name]]).toContain(tree()[name]);
    if (recover(box.home, 'finish')) expect(tree()).toEqual(finished);
  }
  expect(kills).toBeGreaterThan(10);
}, 240_000);
