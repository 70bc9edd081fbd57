import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { startProgram } from '../../../src/system/child.js';
import { ProcessTree } from '../../../src/system/processes/process-tree.js';
import { windows } from '../../../src/system/processes/windows.js';
import { shellFor } from '../../../src/system/shell-command.js';
import { fileArguments, hookLine } from '../../../src/system/shell-words.js';
import { sandbox } from '../../support/aac.js';

// None of this runs on Windows: the platform is passed in, and scripts stand in for its programs.
function withPrograms(programs: Record<string, string>) {
  const box = sandbox();
  for (const [name, content] of Object.entries(programs)) chmodSync(box.write(name, content), 0o755);
  return box;
}

const PROMPT = 'Fix it.\r\nSay "done" & stop at 100%';

test.each([
  ["npm's", 'SET "_prog=node"\r\n"%_prog%"  "%dp0%\\lib\\agent.js" %*\r\n'],
  ["pnpm's", '@node  "%~dp0\\lib\\agent.js" %*\r\n'],
  ["a native program's", '"%dp0%\\lib\\agent.exe"   %*\r\n'],
])('gives a prompt of several lines whole to the agent behind %s shim', async (_, shim) => {
  const box = withPrograms({
    'agent.cmd': shim,
    'lib/agent.js': 'process.stdout.write(process.argv[2])',
    'lib/agent.exe': '#!/bin/sh\nprintf %s "$1"',
  });
  symlinkSync(process.execPath, box.path('node.exe'));
  const place = { cwd: box.cwd, env: { Path: `/nowhere;${box.cwd}` }, stdio: ['ignore', 'pipe', 'ignore'] };
  const program = await startProgram({ ...place, command: ['agent', PROMPT], platform: 'win32' });
  expect(await text(program.process.stdout)).toBe(PROMPT);
});

test('refuses to let any other batch file cut a prompt short', async () => {
  const { cwd } = withPrograms({ 'agent.cmd': '@python agent.py %*' });
  const place = { cwd, env: { Path: cwd }, stdio: ['ignore', 'ignore', 'ignore'] };
  expect(await startProgram({ ...place, command: ['agent', PROMPT], platform: 'win32' })).toEqual({
    exitCode: 126,
    message: expect.stringContaining('cannot take a line break'),
  });
});

test("hands cmd.exe a check's quotes as they were written", () => {
  expect(shellFor('pytest -k "a or b"', { ComSpec: 'C:\\cmd.exe' }, 'win32')).toEqual({
    command: ['C:\\cmd.exe', '/d', '/s', '/c', '"pytest -k "a or b""'],
    windowsVerbatimArguments: true,
  });
});

test.each([
  ['src/a.js', 'src/a.js'],
  ['-rf', './-rf'],
  ["it's a & b.js", `"it's a & b.js"`],
  ['%PATH%.js', '""^%"PATH"^%".js"'],
  ['a" & del b', '"a"" & del b"'],
  ['folder\\', '"folder\\\\"'],
])('quotes the file %s for cmd.exe', (path, quoted) => {
  expect(fileArguments([path, 'next'], 'win32')).toBe(`${quoted} next`);
});

test('writes a hook line that does not start with a quote, which PowerShell would take for a string', () => {
  const command = ['C:\\Program Files\\nodejs\\node.exe', 'C:\\a b\\hook.cjs', 'claude'];
  expect(hookLine(command, 'win32')).toBe('C:"/Program Files/nodejs/node.exe" "C:/a b/hook.cjs" "claude"');
});

test('writes a hook line that Git Bash runs too', () => {
  const box = sandbox();
  mkdirSync(box.path('Program Files'));
  symlinkSync(process.execPath, box.path('Program Files/node'));
  const line = hookLine([box.path('Program Files/node'), '-p', 'process.argv[1]', 'a b'], 'win32');
  expect(execFileSync('bash', ['-c', line], { encoding: 'utf8' })).toBe('a b\n');
});

test("ends by force the orphans of an agent that has exited, and no stranger that has its ID for a parent's", () => {
  const table = [`${process.pid} 4 1000`, '20 10 1500', '30 20 1600', '40 10 900', '50 20 1200', '60 4 1700'];
  const box = withPrograms({
    powershell: `#!/bin/sh\nprintf '${table.join('\\r\\n')}\\r\\n'`,
    taskkill: '#!/bin/sh\necho "$@" > "$0.called"',
  });
  vi.stubEnv('PATH', box.cwd);
  ProcessTree.ofNewChild('run', 10, windows).signal('SIGTERM');
  vi.unstubAllEnvs();
  expect(box.read('taskkill.called')).toBe('/F /PID 20 /PID 30\n');
});
