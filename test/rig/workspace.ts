import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { AgentCli } from './agents/agent-cli.js';
import { CACHE, installCli } from './install.js';
import { type MockRequest, startMock } from './mock.js';
import { openNamespace } from './namespace.js';
import { recentNode } from './recent-node.js';
import { readScenario, type Scenario } from './scenario.js';

export interface RunOptions {
  /** A scenario, or the name of one in fixtures/scenarios. Default: the last one goes on. */
  scenario?: Scenario | string;
  /** All of stdin. Default: empty for `run`, and left open for `start`. */
  input?: string | Buffer;
  /** Added to the environment; `undefined` takes a variable out. */
  env?: Record<string, string | undefined>;
  /** Relative to the project. */
  cwd?: string;
}

export interface Output {
  stdout: string;
  stderr: string;
  /** The mock's requests while the command ran. */
  requests: MockRequest[];
  /** The same without side calls. */
  steps: MockRequest[];
}

export interface Result extends Output {
  /** 128+N after a signal. */
  exitCode: number;
}

export interface Running {
  child: ChildProcessWithoutNullStreams;
  soFar(): Output;
  result: Promise<Result>;
}

/** A string is a line for `sh`, in which $SMALL and $LARGE are the two test models. */
export type RigCommand = string | readonly string[];

export interface Workspace {
  cli: AgentCli;
  root: string;
  home: string;
  /** A git repository whose `node test.js` fails until sum.js adds. Commands start here. */
  project: string;
  env: Record<string, string>;
  run(command: RigCommand, options?: RunOptions): Promise<Result>;
  start(command: RigCommand, options?: RunOptions): Running;
  /** Paths are relative to the project, or to the home after `~/`. An object is written as JSON. Gives the full path. */
  write(path: string, content: string | object): string;
  read(path: string): string;
  /** Ends what still runs and deletes the folder, unless KEEP_WORKSPACES is set. */
  close(): void;
}

/**
 * A fresh home and project, with real CLIs and the built `aac` on PATH, in a network where only the mock answers.
 * The mock speaks the API of the first CLI; the others are only installed and configured.
 */
export async function openWorkspace(cli: AgentCli, ...others: AgentCli[]): Promise<Workspace> {
  const clis = [...others, cli];
  const bins = await Promise.all(clis.map(installCli));
  // Codex does not set up its helper programs below the system's temporary folder.
  mkdirSync(join(CACHE, 'agent-rig'), { recursive: true });
  const root = mkdtempSync(join(CACHE, 'agent-rig', `${cli.name}-`));
  const [home, project, bin] = [join(root, 'home'), join(root, 'project'), join(root, 'bin')];
  const PATH = [bin, ...bins, dirname(process.execPath), '/usr/bin:/bin:/usr/sbin:/sbin'].join(':');
  const env = { PATH, HOME: home, SHELL: '/bin/bash', TERM: 'dumb', LANG: 'C.UTF-8' };
  Object.assign(env, { SMALL: cli.small, LARGE: cli.large }, ...clis.map((each) => each.env));
  const locate = (path: string) => (path.startsWith('~/') ? join(home, path.slice(2)) : resolve(project, path));

  function write(path: string, content: string | object): string {
    const file = locate(path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content, null, 2));
    return file;
  }

  mkdirSync(bin);
  symlinkSync(resolve('dist/aac.cjs'), join(bin, 'aac'));
  for (const [index, { name, binary, needsRecentNode }] of clis.entries()) {
    if (!needsRecentNode) continue;
    const script = `#!/bin/sh\nexec '${await recentNode()}' '${bins[index]}/../node_modules/${binary}' "$@"\n`;
    writeFileSync(join(bin, name), script, { mode: 0o755 });
  }
  for (const [path, content] of clis.flatMap((each) => Object.entries(each.home))) write(`~/${path}`, content);
  write('~/.bash_profile', `PATH=${PATH}\n`);
  write('~/.gitconfig', '[user]\nname = dev\nemail = dev@example.com\n');
  write('sum.js', 'exports.sum = (a, b) => a - b;\n');
  write('test.js', "require('node:assert').strictEqual(require('./sum').sum(2, 3), 5);\nconsole.log('PASS');\n");
  execFileSync('sh', ['-c', 'git init -qb main && git add -A && git commit -qm init'], { cwd: project, env });

  // The path of a socket has to be short.
  const socketFolder = mkdtempSync(join(tmpdir(), 'agent-rig-'));
  const mock = await startMock(cli, join(socketFolder, 'mock'));
  const namespace = await openNamespace(join(socketFolder, 'mock'), PATH);
  const running = new Set<ChildProcessWithoutNullStreams>();

  function start(command: RigCommand, { scenario, input, ...options }: RunOptions = {}): Running {
    if (scenario) mock.play(typeof scenario === 'string' ? readScenario(scenario) : scenario);
    const first = mock.requests.length;
    const cwd = locate(options.cwd ?? '.');
    const [program = '', ...args] = [
      ...namespace.enter,
      ...(typeof command === 'string' ? ['sh', '-c', command] : command),
    ];
    const child = spawn(program, args, { cwd, env: { ...env, PWD: cwd, ...options.env }, detached: true });
    const streams = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text) => {
        streams[name] += text;
      });
    }
    // A command may exit without reading its input.
    child.stdin.on('error', () => {});
    if (input !== undefined) child.stdin.end(input);
    const soFar = (): Output => {
      const requests = mock.requests.slice(first);
      return { ...streams, requests, steps: requests.filter(({ kind }) => kind === 'step') };
    };
    running.add(child);
    const result = once(child, 'close').then(([code, signal]) => {
      running.delete(child);
      return { ...soFar(), exitCode: code ?? 128 + constants.signals[signal as NodeJS.Signals] };
    });
    return { child, soFar, result };
  }

  return {
    cli,
    root,
    home,
    project,
    env,
    start,
    run: (command, options) => start(command, { input: '', ...options }).result,
    write,
    read: (path) => readFileSync(locate(path), 'utf8'),
    close() {
      for (const { pid } of running) if (pid) killGroup(pid);
      namespace.close();
      mock.close();
      rmSync(socketFolder, { recursive: true, force: true });
      if (!process.env.KEEP_WORKSPACES) rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

function killGroup(pid: number): void {
  try {
    process.kill(-pid, 'SIGKILL');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}
