import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished, vi } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const AAC = join(ROOT, 'dist/aac.cjs');
/** Public data that is not part of the project. A test that needs it skips when it is absent. */
export const SHARED = join(ROOT, '../shared');

export const fixture = (path: string) => join(ROOT, 'fixtures', path);
export const ndjson = (...lines: unknown[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');
export const parseLines = (text: string) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
export const until = <T>(condition: () => T | Promise<T>) => vi.waitUntil(condition, { timeout: 60_000, interval: 25 });

interface StartOptions {
  /** `null` leaves stdin open. */
  input?: string | Buffer | null;
  env?: Record<string, string | undefined>;
  cwd?: string;
}

/** A project folder and a data folder of the test's own, and the built command run in them. */
export function sandbox() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'aac-test-')));
  const [cwd, home] = [join(root, 'project'), join(root, 'data')];
  mkdirSync(cwd);
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  const env = { PATH: process.env.PATH, HOME: root, AAC_HOME: home };
  const path = (name: string) => (name.startsWith('/') ? name : join(cwd, name));
  let summaries = 0;

  function start(args: string[], options: StartOptions = {}) {
    const child = spawn(process.execPath, [AAC, ...args], { cwd: options.cwd ?? cwd, env: { ...env, ...options.env } });
    onTestFinished(() => void child.kill('SIGKILL'));
    const [out, errors]: [Buffer[], Buffer[]] = [[], []];
    child.stdout.on('data', (chunk) => out.push(chunk));
    child.stderr.on('data', (chunk) => errors.push(chunk));
    child.stdin.on('error', () => undefined);
    if (options.input !== null) child.stdin.end(options.input);
    const soFar = () => ({
      bytes: Buffer.concat(out),
      stdout: Buffer.concat(out).toString(),
      stderr: Buffer.concat(errors).toString(),
    });
    const result = new Promise<ReturnType<typeof soFar> & { exitCode: number | null }>((resolve) =>
      child.on('close', (exitCode) => resolve({ ...soFar(), exitCode })),
    );
    return { child, soFar, result };
  }

  /** `aac proxy`, whose result also has the summary. */
  function startProxy(args: string[], options: StartOptions = {}) {
    const file = join(root, `summary-${++summaries}.json`);
    const started = start(['proxy', '--summary', file, ...args], options);
    const all = () => (existsSync(file) ? parseLines(readFileSync(file, 'utf8')) : []);
    return { ...started, summaries: all, result: started.result.then((result) => ({ ...result, summary: all()[0] })) };
  }

  return {
    root,
    cwd,
    home,
    env,
    path,
    start,
    startProxy,
    run: (args: string[], options?: StartOptions) => start(args, options).result,
    proxy: (args: string[], options?: StartOptions) => startProxy(args, options).result,
    json: async (args: string[]) => JSON.parse((await start([...args, '--json']).result).stdout),
    read: (name: string) => readFileSync(path(name), 'utf8'),
    write(name: string, content: string | Buffer) {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), content);
      return path(name);
    },
  };
}
