import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { isAlive } from '../../../src/system/process-table.js';
import { AAC, sandbox, until } from '../../support/aac.js';

/** With this aac finds no /proc, and asks `ps` for the columns that macOS has too. */
const NO_PROC = `const fs = require('fs'), { existsSync } = fs;
  fs.existsSync = (path) => !String(path).startsWith('/proc/') && existsSync(path);`;
/** Prints the IDs of a child that ignores SIGTERM, of an orphan, and its own. */
const FAMILY = `sh -c 'trap "" TERM; echo $$; exec sleep 600' & (sleep 600 & echo $!); echo $$; wait`;

async function startFamily(launch: string) {
  const box = sandbox();
  box.write('aac.yaml', 'runtime: {grace: 100ms}');
  const aac = [process.execPath, '-r', box.write('no-proc.cjs', NO_PROC), AAC, 'proxy', '--', 'sh', '-c', FAMILY];
  const options = { cwd: box.cwd, env: box.env, detached: true };
  const shell = spawn('sh', ['-c', launch, 'sh', ...aac], { ...options, stdio: ['ignore', 'pipe', 'ignore'] });
  const exited = once(shell, 'exit');
  let output = '';
  shell.stdout.on('data', (chunk) => {
    output += chunk;
  });
  const pids = () => output.split('\n').filter(Boolean).map(Number);
  await until(() => pids().length === 3);
  return { box, shell, exited, pids: pids() };
}

test('ends the children and orphans of an agent, when aac is a job of its own', async () => {
  const { shell, exited, pids } = await startFamily('exec "$@"');
  shell.kill('SIGTERM');
  expect(await exited).toEqual([143, null]);
  expect(pids.filter(isAlive)).toEqual([]);
});

test('does the same as a line of a script, and spares what else the script has started', async () => {
  const { box, exited, pids } = await startFamily('"$@" & echo $! >aac; (sleep 600 & echo $! >other); wait');
  const other = await until(() => Number(box.read('other')));
  onTestFinished(() => void process.kill(other));
  process.kill(Number(box.read('aac')), 'SIGTERM');
  await exited;
  expect([...pids, other].filter(isAlive)).toEqual([other]);
});
