import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parseLines, ROOT, sandbox, until } from '../support/aac.js';

export const BROKEN = 'exports.sum = (a, b) => a - b;\n';
export const FIXED = 'exports.sum = (a, b) => a + b;\n';
export const FIX = { shell: "sed -i.bak 's/a [-*] b/a + b/' sum.js && rm sum.js.bak" };
export const WRONG = { shell: "echo 'exports.sum = (a, b) => a * b;' > sum.js" };
export const NOTHING = {};
export const GOAL = 'Fix the failing test';
export const CHECK = 'grep -q "a + b" sum.js';
/** Each step reads 1,000 tokens and writes 100. */
export const [SMALL_USD, LARGE_USD] = [0.0015, 0.015];

const QUIET_NPM = { npm_config_update_notifier: 'false', npm_config_offline: 'true' };

export interface Turn {
  shell?: string;
  text?: string;
  steps?: number;
  input?: number;
  events?: object[];
  exit?: number;
}

/** A shell line that says it has been reached, and waits until the test lets it go on. */
export const pause = (name: string) => `touch "$OUT/${name}"; until [ -e "$OUT/${name}.go" ]; do sleep 0.05; done`;

/** A repository whose sum.js is wrong, and an agent `mine` that does as the plan says for each model in turn. */
export function project(plan: Record<string, Turn[]>, { git = true, settings = {} } = {}) {
  const box = sandbox();
  const env = { ...box.env, OUT: box.root };
  const sh = (line: string, cwd = box.cwd) =>
    execFileSync(
      'sh',
      ['-c', `git() { command git -c user.name=dev -c user.email=dev@example.com "$@"; }; set -e; ${line}`],
      {
        cwd,
        env,
        encoding: 'utf8',
        stdio: 'pipe',
      },
    );
  const outside = (name: string) => join(box.root, name);
  box.write(outside('plan.json'), JSON.stringify(plan));
  box.write(
    join(box.home, 'aac.yaml'),
    JSON.stringify({
      agents: { mine: [process.execPath, join(ROOT, 'test/tasks/scripted-agent.mjs'), box.root] },
      prices: { small: { input: 1, output: 5 }, large: { input: 10, output: 50 } },
      ...settings,
    }),
  );
  box.write('sum.js', BROKEN);
  if (git) sh('git init -qb main; git add -A; git commit -qm init');

  type Options = Parameters<typeof box.start>[1];
  function start(args: string[], options: Options = {}) {
    const started = box.start(['run', '--json', ...args], {
      ...options,
      env: { OUT: box.root, ...QUIET_NPM, ...options.env },
    });
    const result = started.result.then((ended) => ({
      ...ended,
      summary: ended.stdout ? JSON.parse(ended.stdout) : undefined,
    }));
    return { ...started, result };
  }
  const usual = (flags: string[], goal = GOAL) => [
    ...[goal, '--agent', 'mine', '--models', Object.keys(plan).join(',')],
    ...(flags.includes('--verify') || flags.includes('--ask') ? [] : ['--verify', CHECK]),
    ...flags,
  ];
  return {
    ...box,
    sh,
    outside,
    usual,
    startTask: (flags: string[] = [], options?: Options) => start(usual(flags), options),
    task: (flags: string[] = [], options?: Options) => start(usual(flags), options).result,
    startRaw: start,
    raw: (args: string[], options?: Options) => start(args, options).result,
    calls: () => (existsSync(outside('calls.ndjson')) ? parseLines(box.read(outside('calls.ndjson'))) : []),
    reached: (name: string) => until(() => existsSync(outside(name))),
    letGo: (name: string) => box.write(outside(`${name}.go`), ''),
    files: () => filesIn(box.cwd),
    /** What git knows of the user's work. */
    gitState: () => ({
      index: existsSync(box.path('.git/index')) && readFileSync(box.path('.git/index')).toString('base64'),
      rest: sh('cat .git/HEAD; git stash list; git worktree list; git for-each-ref refs/heads/main refs/aac'),
    }),
  };
}

/** Every file outside `.git`, with its mode and bytes. */
function filesIn(folder: string, prefix = ''): Record<string, string> {
  const entries = readdirSync(folder).filter((name) => name !== '.git');
  return Object.fromEntries(
    entries.flatMap((name) => {
      const [path, stats] = [join(folder, name), lstatSync(join(folder, name))];
      if (stats.isDirectory()) return Object.entries(filesIn(path, `${prefix}${name}/`));
      const content = stats.isSymbolicLink()
        ? `-> ${readlinkSync(path)}`
        : `${(stats.mode & 0o777).toString(8)} ${readFileSync(path, 'latin1')}`;
      return [[prefix + name, content]];
    }),
  );
}

export const steps = (summary: { attempts: { rung: string; kind: string; verdict: string }[] }) =>
  summary.attempts.map(({ rung, kind, verdict }) => `${rung} ${kind} ${verdict}`);
