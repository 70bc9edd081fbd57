import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { codex } from '../../../bridges/codex/index.js';
import { observed } from './events.js';

const words = (line: string) => line.split(' ');
const sessionOf = (line: string) => observed([], { command: words(line) }).session;

function start(line: string, files: Record<string, string>) {
  const root = mkdtempSync(join(tmpdir(), 'aac-codex-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, text] of Object.entries({ 'project/.git/HEAD': '', 'project/src/a': '', ...files })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text.replace('PROJECT', join(root, 'project')));
  }
  const options = { command: words(line), cwd: join(root, 'project/src'), env: { HOME: root } };
  const { of } = observed([{ type: 'thread.started', thread_id: 't' }], options);
  return { model: of('conversation')[0].model, pinned: of('hello')[0].pinned_model };
}

const SETTINGS = {
  '.codex/config.toml': '\uFEFFmodel = "base"\r\n\r\n[profiles.old]\r\nmodel = "inline"\r\n',
  '.codex/fast.config.toml': 'model = "layered"',
  'project/.codex/config.toml': 'model = "project"',
};

test.each([
  ['codex exec --json hi', 'base', undefined],
  ['codex exec --json -m a hi', 'a', 'a'],
  ['codex exec --json -ma hi', 'a', 'a'],
  ['npx @openai/codex --model=a e --json hi', 'a', 'a'],
  ['codex -c model="a" exec --json hi', 'a', 'a'],
  ['codex exec --json -c model=a-1.5 hi', 'a-1.5', 'a-1.5'],
  ['codex exec --json -- -m', 'base', undefined],
  ['codex exec --json -p fast hi', 'layered', undefined],
  ['codex exec --json -c profile=old hi', 'inline', undefined],
  ['codex exec --json --ignore-user-config hi', undefined, undefined],
])('%s runs on %s', (line, model, pinned) => {
  expect(start(line, SETTINGS)).toEqual({ model, pinned });
});

test("a project's model counts once the user trusts the project", () => {
  const trusting = {
    ...SETTINGS,
    '.codex/config.toml': 'model = "base"\n[projects."PROJECT"]\ntrust_level = "trusted"',
  };
  expect(start('codex exec --json hi', trusting).model).toBe('project');
});

test('settings that do not parse leave the model unknown', () => {
  expect(start('codex exec --json hi', { '.codex/config.toml': 'model = ' }).model).toBeUndefined();
});

test.each([
  ['codex exec --json -s read-only fix', 'fix'],
  ['codex exec resume --json thread fix', 'fix'],
  ['codex exec resume --json --last fix', 'fix'],
  ['codex exec --json resume thread', undefined],
  ['codex exec --json -', undefined],
])('the goal of %s is %s', (line, goal) => {
  expect(observed([], { command: words(line) }).of('goal')[0]?.text).toBe(goal);
});

test.each([
  ['codex exec --json -s read-only fix -i a.png b.png', 'codex exec --json -s read-only resume T go'],
  ['env A=1 codex -c a=1 exec resume --last --json fix', 'env A=1 codex -c a=1 exec --json resume T go'],
  ['codex app-server', 'codex exec resume T go'],
])("resuming %s keeps the user's options", (line, resumed) => {
  expect(sessionOf(line).resumeCommand?.('T', 'go')).toEqual(words(resumed));
});

test('a task goes after --, so that it can start with a dash', () => {
  expect(codex.taskCommand?.({ prompt: '-x', model: 'm@high', conversation: 'T', args: ['-s', 'read-only'] })).toEqual(
    words('codex exec -s read-only --json -m m -c model_reasoning_effort="high" resume T -- -x'),
  );
});

test.each([
  ['codex exec --json hi', 'turn', true],
  ['codex exec hi', 'request', true],
  ['codex app-server', 'request', true],
  ['codex', 'none', false],
])('%s shows usage by %s', (line, usage, steps) => {
  expect(sessionOf(line).visibility).toMatchObject({ usage, steps });
});

test.each(['codex', 'codex -m exec', 'codex resume --last', 'codex -- exec', 'codex app-server --listen unix://'])(
  '%s keeps its command line and its terminal',
  (line) => {
    expect(sessionOf(line).launch).toEqual({ command: words(line), stdout: 'inherit' });
  },
);
