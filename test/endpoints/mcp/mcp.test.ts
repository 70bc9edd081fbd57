import { existsSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { LATEST_PROTOCOL_VERSION } from '@modelcontextprotocol/sdk/types.js';
import { expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '../../../src/store/database.js';
import { rememberFailure } from '../../../src/store/experience/remember.js';
import { EXPERIENCE_SCHEMA } from '../../../src/store/experience/schema.js';
import { repositoryOf } from '../../../src/system/repository.js';
import { AAC, ndjson, parseLines, sandbox } from '../../support/aac.js';

const OWN_TOOLS = ['aac_controller_decide', 'aac_report_outcome', 'aac_budget', 'aac_experience'];

async function connected(box: ReturnType<typeof sandbox>) {
  const client = new Client({ name: 'test', version: '1' });
  const env = box.env as Record<string, string>;
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [AAC, 'mcp'], cwd: box.cwd, env, stderr: 'ignore' }),
  );
  onTestFinished(() => client.close());
  return {
    client,
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
    call: async (name: string, input = {}) => (await client.callTool({ name, arguments: input })).structuredContent,
  };
}

function session(protocolVersion: string, ...requests: object[]) {
  const params = { protocolVersion, capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  return ndjson(
    { jsonrpc: '2.0', id: 0, method: 'initialize', params },
    { jsonrpc: '2.0', method: 'notifications/initialized' },
    ...requests.map((request, index) => ({ jsonrpc: '2.0', id: index + 1, ...request })),
  );
}

test.each(['2025-06-18', LATEST_PROTOCOL_VERSION])(
  'answers under %s, past a bad line, up to the end',
  async (version) => {
    const params = { name: 'aac_controller_decide', arguments: { goal: 'Fix it', models: [{ id: 's' }, { id: 'l' }] } };
    const input = `not json\n${session(version, { method: 'tools/call', params })}`;
    const { stdout, exitCode } = await sandbox().run(['mcp'], { input });
    const [greeting, answer] = parseLines(stdout);
    expect(greeting.result.protocolVersion).toBe(version);
    expect(JSON.parse(answer.result.content[0].text)).toMatchObject({ action: 'RUN_SMALL_MODEL', resource: 's' });
    expect(exitCode).toBe(0);
  },
);

test('escalates after a reported failure, and keeps one run for each goal', async () => {
  const box = sandbox();
  box.write('aac.yaml', 'models: [s, l]\nlimits: {max_steps: 1, max_time: 1ms}');
  const { client, call } = await connected(box);
  expect(await call('aac_controller_decide', { goal: 'First' })).toMatchObject({ resource: 's' });
  await call('aac_report_outcome', { ok: false });
  expect(await call('aac_controller_decide', { goal: 'First' })).toMatchObject({ resource: 'l' });
  const tools = [{ id: 'grep', capabilities: ['search'], deterministic: true }];
  expect(await call('aac_controller_decide', { needs: 'search', tools })).toMatchObject({ resource: 'grep' });
  expect(await call('aac_controller_decide', { goal: 'Second' })).toMatchObject({ resource: 's' });
  await client.close();
  expect((await box.json(['status'])).runs).toMatchObject([
    { source: 'mcp', goal: 'Second', status: 'completed', cost: { usd: null } },
    { source: 'mcp', goal: 'First', status: 'completed', decisions: { total: 3, applied: 0 } },
  ]);
});

test('creates nothing for a session that asks for no decision', async () => {
  const box = sandbox();
  const { client, names, call } = await connected(box);
  expect(await names()).toEqual(OWN_TOOLS);
  expect(await call('aac_budget')).toMatchObject({ today: { usd: 0, cap_usd: null, remaining_usd: null } });
  expect(await client.callTool({ name: 'aac_report_outcome', arguments: { ok: true } })).toMatchObject({
    isError: true,
  });
  await client.close();
  expect(existsSync(box.home)).toBe(false);
});

test('shows what is left of the daily cap, and advises STOP once it is spent', async () => {
  const box = sandbox();
  await box.proxy([], { input: ndjson({ aac: 1, type: 'usage', model: 's', input: 10, cost_usd: 0.75 }) });
  box.write('aac.yaml', 'limits: {max_daily_cost: 2}');
  const { call } = await connected(box);
  expect(await call('aac_budget')).toMatchObject({ today: { usd: 0.75, remaining_usd: 1.25 } });
  box.write('aac.yaml', 'limits: {max_daily_cost: 0.5}');
  expect(await call('aac_controller_decide')).toMatchObject({ action: 'STOP' });
});

test("looks up this repository's experience, and no other's", async () => {
  const box = sandbox();
  const db = openDatabase(box.home, EXPERIENCE_SCHEMA);
  const failure = { folder: '', goal: 'Fix the flaky login test', changed: ['login.js'] };
  rememberFailure(db, {
    ...failure,
    repository: repositoryOf(box.cwd).identity,
    reason: 'a longer timeout did not help',
  });
  rememberFailure(db, { ...failure, repository: 'path:/elsewhere', reason: 'not this one' });
  db.close();
  expect(await (await connected(box)).call('aac_experience', { goal: 'flaky login' })).toMatchObject({
    experiences: [{ kind: 'failure', changed: ['login.js'], text: 'a longer timeout did not help' }],
  });
});

test('falls back, naming the cause, when the settings are bad', async () => {
  const box = sandbox();
  box.write('aac.yaml', 'limits: {max_cots: 1}');
  const answer = await (await connected(box)).call('aac_controller_decide');
  expect(answer).toMatchObject({ action: 'FALLBACK_TO_HARNESS', error: expect.stringContaining('max_cots') });
});

test('offers the skill tools only with a catalog, and no tool when aac is off', async () => {
  const box = sandbox();
  box.write('skills/sql-tuning/SKILL.md', '---\nname: sql-tuning\ndescription: Speed up slow SQL queries\n---\nText\n');
  box.write('aac.yaml', 'stack: {catalog: skills}');
  const { names, call } = await connected(box);
  expect(await names()).toEqual(expect.arrayContaining([...OWN_TOOLS, 'search_skills', 'recommend_stack']));
  expect(await call('search_skills', { query: 'slow SQL' })).toMatchObject({ skills: [{ id: 'sql-tuning' }] });

  const input = session('2025-06-18', { method: 'tools/list' });
  const { stdout } = await box.run(['mcp'], { input, env: { AAC_DISABLE: '1' } });
  expect(parseLines(stdout).find(({ id }) => id === 1).result).toEqual({ tools: [] });
});
