import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { recentNode } from '../rig/recent-node.js';
import { ROOT, sandbox } from '../support/aac.js';

const SLOW = 1_800_000;
const AGENT = ['echo', '{"aac":1,"type":"usage","model":"gpt-5","input":1000000}'];

/** The environment of a user's shell, without what the npm script that runs this test adds. */
const userEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV|VITEST)/.test(name)),
);
const run = (cwd: string, [file, ...args]: string[], env = {}) =>
  execFileSync(file, args, { cwd, env: { ...userEnv, ...env }, encoding: 'utf8', stdio: 'pipe' });

/** A fresh clone of the working tree, uncommitted changes included. */
function freshClone(root: string) {
  const clone = join(root, 'clone');
  for (const file of run(ROOT, ['git', 'ls-files', '-co', '--exclude-standard']).split('\n').filter(Boolean)) {
    cpSync(join(ROOT, file), join(clone, file));
  }
  run(clone, [
    'sh',
    '-c',
    'git init -q && git add -A && git -c user.name=dev -c user.email=dev@example.org commit -qm all',
  ]);
  return clone;
}

function expectToProxy(box: ReturnType<typeof sandbox>, aac: string, more = {}) {
  const env = { AAC_HOME: box.home, ...more };
  expect(run(box.cwd, [aac, 'proxy', '--', ...AGENT], env)).toBe(`${AGENT[1]}\n`);
  // A million input tokens of this model list at $1.25.
  expect(JSON.parse(run(box.cwd, [aac, 'status', '--json'], env)).today.usd).toBe(1.25);
}

function compile(cwd: string, file: string) {
  const tsc = join(ROOT, 'node_modules/.bin/tsc');
  run(cwd, [tsc, '--strict', '--module', 'nodenext', '--target', 'es2023', '--types', 'node', file]);
}

let tarball: string;
beforeAll(() => {
  const root = mkdtempSync(join(tmpdir(), 'aac-pack-'));
  run(freshClone(root), ['npm', 'pack', '--pack-destination', root]);
  tarball = join(
    root,
    readdirSync(root).find((name) => name.endsWith('.tgz')),
  );
  return () => rmSync(root, { recursive: true });
}, SLOW);

// npm 12 runs no install script.
test.each(['--ignore-scripts=false', '--ignore-scripts=true'])(
  'has a store on a recent Node with no compiler on the PATH, after npm install %s',
  { timeout: SLOW },
  async (scripts) => {
    const box = sandbox();
    const env = { PATH: join(box.root, 'bin') };
    mkdirSync(env.PATH);
    symlinkSync(await recentNode(), join(env.PATH, 'node'));
    for (const name of ['npm', 'sh', 'echo']) symlinkSync(run(ROOT, ['which', name]).trim(), join(env.PATH, name));
    box.write('package.json', '{}');
    run(box.cwd, ['npm', 'install', scripts, tarball], env);
    expectToProxy(box, box.path('node_modules/.bin/aac'), env);
  },
);

test('works when installed from `npm pack`, with types that resolve', { timeout: SLOW }, () => {
  const box = sandbox();
  box.write('package.json', '{"type":"module"}');
  run(box.cwd, ['npm', 'install', tarball, '@types/node@20']);
  expectToProxy(box, box.path('node_modules/.bin/aac'));

  box.write(
    'use.ts',
    `import { createRuntime, type Decision } from 'aac-proxy';
    import * as client from 'aac-proxy/client';
    const runtime = await createRuntime({ ledger: false, settings: { models: ['small'] } });
    const decision: Decision = await runtime.decide();
    // @ts-expect-error: not an event
    () => runtime.emit({ type: 'nonsense' });
    console.log(decision.resource, Object.keys(client).length > 0);`,
  );
  compile(box.cwd, 'use.ts');
  expect(run(box.cwd, [process.execPath, 'use.js'], { AAC_HOME: box.home })).toBe('small true\n');
});

test('installs no SDK, and resolves the subpath for each with its types', { timeout: SLOW }, () => {
  const box = sandbox();
  box.write('package.json', '{"type":"module"}');
  run(box.cwd, ['npm', 'install', '--ignore-scripts', tarball, '@types/node@20']);
  const installed = Object.keys(JSON.parse(box.read('package-lock.json')).packages);
  const isSdk = /node_modules\/(ai|langchain|@(ai-sdk|langchain|openai|anthropic-ai)\/.*)$/;
  expect(installed.filter((path) => isSdk.test(path))).toEqual([]);

  box.write(
    'use.ts',
    `import { existsSync } from 'node:fs';
    import { withAac as ai } from 'aac-proxy/ai';
    import { withAac as claude } from 'aac-proxy/claude-agent';
    import type { withAac as langchain } from 'aac-proxy/langchain';
    import { withAac as openAi } from 'aac-proxy/openai-agents';
    // @ts-expect-error: not a model
    () => ai(1);
    // @ts-expect-error: not options
    () => claude(1);
    // @ts-expect-error: not a model
    (use: typeof langchain) => use(1);
    // @ts-expect-error: not a model
    () => openAi(1);
    // That module alone cannot load without its SDK.
    console.log(typeof ai, typeof claude, typeof openAi, existsSync(new URL(import.meta.resolve('aac-proxy/langchain'))));`,
  );
  compile(box.cwd, 'use.ts');
  expect(run(box.cwd, [process.execPath, 'use.js'])).toBe('function function function true\n');
});

test('works when installed from a git URL', { timeout: SLOW }, () => {
  const box = sandbox();
  const prefix = join(box.root, 'global');
  mkdirSync(prefix);
  run(box.cwd, ['npm', 'install', '-g', '--install-links', '--prefix', prefix, `git+file://${freshClone(box.root)}`]);
  expectToProxy(box, join(prefix, 'bin/aac'));
});
