import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { join as quoteForShell } from 'shlex';
import { onTestFinished } from 'vitest';
import { AAC, sandbox, until } from '../support/aac.js';

export const hasTmux = spawnSync('tmux', ['-V']).status === 0;

/** For an agent's script: `say(event)`, `step(n)`, and `await gate(name)`, which waits for the test to write that file. */
const PRELUDE = `
import { existsSync, appendFileSync } from 'node:fs';
const say = (event) => console.log(JSON.stringify({ aac: 1, ...event }));
const step = (n, output = 'result ' + n) => {
  say({ type: 'usage', model: 'small', input: 100, cache_read: 300, output: 10, cost_usd: 0.001 });
  say({ type: 'tool', id: n, name: 'bash', input: { command: 'job-' + n } });
  say({ type: 'tool_result', id: n, ok: true, output });
};
const gate = async (name) => { while (!existsSync(name)) await new Promise((resolve) => setTimeout(resolve, 20)); };
`;

interface Options {
  agent: string;
  /** A shell line in which `aac` and `$AGENT` are known. */
  line?: string;
  columns?: number;
  rows?: number;
}

/** Runs aac in a real terminal: a tmux server of the test's own. */
export function inTerminal({ agent, line = 'aac proxy -- $AGENT', columns = 80, rows = 24 }: Options) {
  const box = sandbox();
  const socket = join(box.root, 'tmux');
  const env = { ...box.env, LANG: 'C.UTF-8', SHELL: '/bin/sh' };
  const tmux = (...args: string[]) =>
    execFileSync('tmux', ['-u', '-S', socket, '-f', '/dev/null', ...args], { env, cwd: box.cwd, encoding: 'utf8' });
  box.write('agent.mjs', PRELUDE + agent);
  const script = `aac() { ${quoteForShell([process.execPath, AAC])} "$@"; }; AGENT='node agent.mjs'; trap : INT
    ${line}
    echo "exit $?"; exec sleep 100`;
  tmux('new-session', '-d', '-x', `${columns}`, '-y', `${rows}`, '-c', box.cwd, 'sh', box.write('run.sh', script));
  onTestFinished(() => void tmux('kill-server'));
  const screen = (...flags: string[]) => tmux('capture-pane', '-p', ...flags);
  const history = () => screen('-J', '-S', '-');
  return {
    ...box,
    tmux,
    screen,
    history,
    has: (name: string) => existsSync(join(box.cwd, name)),
    open: (gate: string) => box.write(gate, ''),
    /** Gives the screen once it matches. */
    shows: (pattern: RegExp) =>
      until(() => [screen()].find((text) => pattern.test(text))).catch(() => {
        throw new Error(`${pattern} never came:\n${history()}`);
      }) as Promise<string>,
  };
}
