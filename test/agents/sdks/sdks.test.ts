import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { chat } from '../../rig/dialects/chat.js';
import { responses } from '../../rig/dialects/responses.js';
import { claude, MOCK_URL, readScenario, runProxy, testWorkspace, totalUsage } from '../../rig/index.js';
import { ROOT } from '../../support/aac.js';
import { projectWithSdks } from './install.js';

const ANSWER = 'Fixed: sum() now adds.';
/** Nothing of the protocol is among the agent's own output. */
const STREAMED = /^[^{]*Fixed: sum\(\) now adds\.\n?$/;
const NUDGE = /aac: You have run .*node test\.js/;

/** Of this, the rig needs only what describes the provider. */
const openAi = (dialect) => ({
  ...claude,
  dialect,
  small: 'gpt-5-mini',
  large: 'gpt-5.1',
  shellCall: (command) => ({ name: 'shell', args: { command }, direct: true }),
  env: { OPENAI_BASE_URL: `${MOCK_URL}/v1`, OPENAI_API_KEY: 'dummy' },
});
const anthropic = (path) => ({
  ...openAi(claude.dialect),
  small: 'claude-haiku-4-5',
  large: 'claude-opus-4-5',
  env: { ANTHROPIC_BASE_URL: MOCK_URL + path, ANTHROPIC_API_KEY: 'dummy' },
});
const WRAPPED = [
  { name: 'ai', provider: openAi(chat) },
  { name: 'ai-6', provider: openAi(chat), runsOnThisNode: true },
  { name: 'openai-agents', provider: openAi(responses) },
  { name: 'langchain', provider: openAi(chat) },
  { name: 'langgraph', provider: openAi(chat) },
];
const CLAUDE = { name: 'claude-agent', provider: claude };

let project: Awaited<ReturnType<typeof projectWithSdks>>;
beforeAll(async () => {
  project = await projectWithSdks();
  return project.remove;
});

async function setUp({ name, provider, runsOnThisNode = false }) {
  const workspace = await testWorkspace(provider);
  const node = runsOnThisNode ? [process.execPath, join(ROOT, 'node_modules/.bin/tsx')] : [project.node];
  const command = (...flags) => [...node, join(project.folder, `${name}.ts`), ...flags];
  const status = async (...args) => JSON.parse((await workspace.run(['aac', 'status', '--json', ...args])).stdout);
  return {
    workspace,
    status,
    /** With the library. The summary is the ledger's. */
    async alone(scenario, ...flags) {
      const result = await workspace.run(command(...flags), { scenario });
      return { ...result, summary: (await status()).runs[0] };
    },
    proxied: (proxyFlags, scenario, ...flags) => runProxy(workspace, proxyFlags, command(...flags), { scenario }),
  };
}

function expectExact({ summary, requests, steps, stderr }) {
  expect(summary?.tokens, stderr).toMatchObject({ ...totalUsage(requests), complete: true });
  expect(summary.steps).toBe(steps.length);
}

describe.for([...WRAPPED, CLAUDE])('$name', (sdk) => {
  test('is metered exactly, alone and without streaming', async () => {
    const run = await (await setUp(sdk)).alone('fix');
    expect(run, run.stderr).toMatchObject({ exitCode: 0, stdout: `${ANSWER}\n` });
    expectExact(run);
    expect(run.steps.map(({ size }) => size)).toEqual(Array(5).fill('small'));
    expect(run.summary).toMatchObject({ status: 'completed', tool_calls: 4 });
    expect(run.summary.cost.usd).toBeGreaterThan(0);
  });

  test('is metered exactly while it streams under aac proxy, and escalates out of a loop', async () => {
    const { workspace, proxied } = await setUp(sdk);
    const run = await proxied([], 'small-is-stuck', '--stream');
    expect(run, run.stderr).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(STREAMED) });
    expectExact(run);
    expect(run.steps.every(({ body }) => body.stream)).toBe(true);
    expect(run.steps.map(({ size }) => size).join(' ')).toMatch(/^(small ){4,5}large large large$/);
    expect(run.steps.findLast(({ size }) => size === 'small').text).toMatch(NUDGE);
    expect(workspace.read('sum.js')).toContain('a + b');
  });

  test('makes no request after a cap, alone or under aac proxy', async () => {
    const { workspace, alone, proxied } = await setUp(sdk);
    // 40,000 tokens out cost $0.08 on gpt-5-mini. Claude Code reports its own dollars, so that cap is in tokens.
    const [limit, value] = sdk === CLAUDE ? ['max_tokens', '70000'] : ['max_cost', '0.15'];
    const replies = [1, 2, 3, 4].map((n) => ({ shell: `echo ${n}`, usage: { input: 10, output: 40_000 } }));
    const underProxy = await proxied([`--${limit.replace('_', '-')}`, value], { replies });
    expect(underProxy).toMatchObject({ exitCode: 124, steps: { length: 2 }, summary: { stop_reason: limit } });

    workspace.write('aac.yaml', `limits: {${limit}: ${value}}`);
    const run = await alone({ replies }, '--stream');
    expect(run).toMatchObject({ steps: { length: 2 }, stderr: expect.stringContaining(`stopped the agent: ${limit}`) });
    expect(run.summary).toMatchObject({ stop_reason: limit, tokens: { output: 80_000 } });
  });
});

describe.for(WRAPPED)('$name', (sdk) => {
  test('goes on with the next model when one does not exist, and is not offered a forbidden tool', async () => {
    const { workspace, alone } = await setUp(sdk);
    workspace.write('aac.yaml', 'tools: [{id: other, permitted: false}]');
    const small = [{ error: { status: 404, message: 'No such model.' } }];
    const run = await alone({ small, large: [{ text: ANSWER }] }, '--stream');
    expect(run, run.stderr).toMatchObject({ exitCode: 0, stdout: ANSWER });
    expect(run.steps.map(({ size, tools }) => `${size} ${tools}`)).toEqual(['small shell', 'large shell']);
    expect(run.summary.tokens).toMatchObject({ ...totalUsage(run.requests), complete: true });
  });
});

test.for([
  { name: 'ai-anthropic', provider: anthropic('/v1') },
  { name: 'langchain-anthropic', provider: anthropic('') },
])('$name is metered exactly with cache writes, with and without streaming', async (sdk) => {
  const { proxied } = await setUp(sdk);
  for (const flags of [[], ['--stream']]) {
    const run = await proxied([], 'fix', ...flags);
    expect(run, run.stderr).toMatchObject({ exitCode: 0, steps: { length: 5 } });
    expectExact(run);
  }
});

describe('claude-agent', () => {
  test('pays once for a resumed session, with the hooks installed, and after an import', async () => {
    const { workspace, alone, status } = await setUp(CLAUDE);
    await workspace.run('aac install claude --yes');
    const { replies } = readScenario('fix');
    const run = await alone({ replies: [...replies, { shell: 'true' }, { text: 'Still fixed.' }] }, '--again');
    expect(run.stdout, run.stderr).toBe(`${ANSWER}\nStill fixed.\n`);
    expectExact(run);
    expect((await workspace.run('aac import')).exitCode).toBe(0);
    expect((await status()).today.usd).toBeCloseTo(run.summary.cost.usd, 9);
  });

  test('is refused a forbidden tool, and goes on when the settings are bad', async () => {
    const { workspace, alone } = await setUp(CLAUDE);
    const scenario = { replies: [{ shell: 'echo ran > mark' }, { text: ANSWER }] };
    workspace.write('mark', '');
    workspace.write('aac.yaml', 'tools: [{id: Bash, permitted: false}]');
    expect((await alone(scenario)).steps[1].text).toContain('Bash is not permitted');
    expect(workspace.read('mark')).toBe('');

    workspace.write('aac.yaml', 'limits: {max_cost: plenty}');
    const run = await workspace.run([project.node, join(project.folder, 'claude-agent.ts')], { scenario });
    expect(run).toMatchObject({ exitCode: 0, stdout: `${ANSWER}\n`, stderr: expect.stringContaining('max_cost') });
    expect(workspace.read('mark')).toBe('ran\n');
  });
});

test.for(['ai', 'openai-agents', 'langchain', 'claude-agent'])('the example for %s runs offline', async (name) => {
  const workspace = await testWorkspace({ ...claude, env: {} });
  const run = await workspace.run([project.node, join(project.folder, 'examples', `${name}.ts`)]);
  expect(run, run.stderr).toMatchObject({ exitCode: 0, stdout: 'The large model found the cause.\n', requests: [] });
});

test("the examples and programs pass a strict type check against each SDK's own types", async () => {
  const tsc = (cwd, flags) => execa(join(ROOT, 'node_modules/.bin/tsc'), flags, { cwd, reject: false });
  await tsc(ROOT, ['-p', 'tsconfig.types.json', '--outDir', join(project.aac, 'dist/types')]);
  const options = { strict: true, noEmit: true, module: 'nodenext', skipLibCheck: true, types: ['node'] };
  const config = { compilerOptions: { ...options, allowImportingTsExtensions: true } };
  writeFileSync(join(project.folder, 'tsconfig.json'), JSON.stringify(config));
  expect(await tsc(project.folder, [])).toMatchObject({ stdout: '', exitCode: 0 });
});
