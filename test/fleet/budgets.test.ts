import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { AAC, ndjson, ROOT } from '../support/aac.js';
import { nodeAgent, usage } from '../support/native.js';
import { PASSWORD } from './postgres.js';
import { SHOP, spender, until, usePostgres } from './team.js';

const newTeam = usePostgres();
/** The lease of a runner that only waits for the CPU must not be taken for a dead one's. */
const SLOW_TO_EXPIRE = { slice: 0.2, lease_time: '3m' };

test('twenty runners exceed one cap by no more than a request each, and the total is the sum of theirs', async () => {
  const team = await newTeam();
  const [cap, request] = [20, 0.03];
  await team.admin.run(['team', 'budget', '--daily', String(cap)]);
  const runners = await Promise.all(
    Array.from({ length: 20 }, () => team.runner(SLOW_TO_EXPIRE).startSpending(request, 10_000, 0)),
  );
  expect((await team.status()).budgets[0].leased_usd).toBeGreaterThan(0);
  const results = await Promise.all(runners.map((runner) => runner.goOn()));

  for (const { exitCode, summary } of results) expect([exitCode, summary.stop_reason]).toEqual([124, 'team_budget']);
  const requests = results.reduce((sum, { stdout }) => sum + stdout.split('"usage"').length - 1, 0);
  expect(requests * request).toBeGreaterThanOrEqual(cap);
  expect(requests * request).toBeLessThanOrEqual(cap + 20 * request);
  expect(results.reduce((sum, { summary }) => sum + (summary.cost.usd ?? 0), 0)).toBeCloseTo(requests * request, 8);
  expect(await team.total()).toBeCloseTo(requests * request, 8);
  expect((await team.uploaded()).map(({ id }) => id).sort()).toEqual(results.map(({ summary }) => summary.run).sort());
  expect(await team.query('SELECT * FROM aac.leases')).toEqual([]);
});

test('a runner gets all of a cap while another sits on a lease, and the next one does not start', async () => {
  const team = await newTeam();
  await team.admin.run(['team', 'budget', '--monthly', '2']);
  const idle = await team.runner({ lease_time: '12s' }).startSpending(0.1, 5, 0);
  const leased = await until(async () => (await team.status()).budgets.find(({ leased_usd }) => leased_usd > 0));
  expect(leased).toMatchObject({ period: 'monthly', cap_usd: 2, leased_usd: 0.5 });

  const busy = team.runner();
  expect((await busy.spend(0.1, 100)).summary).toMatchObject({ steps: 20, stop: { limit: 2, used: 2 } });
  const replayed = await busy.run(['replay', 'last', '--json'], { env: { AAC_TEAM_URL: undefined } });
  expect(JSON.parse(replayed.stdout)).toMatchObject({ stop_reason: 'team_budget', compared: 22, differences: [] });
  const late = await team.runner().spend(0.1, 1);
  expect([late.exitCode, late.stdout]).toEqual([124, '']);
  expect(late.stderr).toContain("the team's monthly budget is spent, $2.00 of $2.00");
  const { summary } = await idle.goOn();
  expect(summary.stop_reason).toBe('team_budget');
  expect(summary.steps).toBeLessThanOrEqual(1);
});

test("a dead runner's lease expires, and its last reported spend stands", async () => {
  const team = await newTeam();
  await team.admin.run(['team', 'budget', '--daily', '3']);
  const doomed = await team.runner({ lease_time: '6s' }).startSpending(0.1, 100, 3);
  await until(async () => (await team.total()) === 0.3);
  doomed.child.kill('SIGKILL');

  expect((await team.runner().spend(0.1, 100)).summary.steps).toBe(27);
  expect(await team.total()).toBe(3);
});

test("a project's cap holds under any address of its repository, for no other project, and not for other days", async () => {
  const team = await newTeam();
  await team.admin.run(['team', 'budget', '--project', '.', '--daily', '0.3']);
  await team.query("INSERT INTO aac.totals VALUES ((now() AT TIME ZONE 'UTC')::date - 1, $1, 50)", [SHOP]);
  const { summary } = await team.runner({}, 'git@example.com:Acme/shop.git').spend(0.1, 9);
  expect(summary).toMatchObject({ steps: 3, stop: { resets_at: new Date().setUTCHours(24, 0, 0, 0) } });
  expect((await team.runner({}, 'https://example.com/acme/blog').spend(0.1, 9)).exitCode).toBe(0);

  const removed = await team.admin.json(['team', 'budget', '--project', `https://${SHOP}`, '--daily', 'none']);
  expect(removed.budgets).toEqual([]);
});

test('an agent that never asks is ended once the budget is spent, and so is one with no price', async () => {
  const team = await newTeam();
  await team.admin.run(['team', 'budget', '--daily', '1']);
  const run = (line: object) =>
    team.runner().proxy(['--', 'sh', '-c', `echo '${ndjson(line).trim()}'; exec sleep 600`]);
  const unpriced = await run(usage({ model: 'homemade', input: 5 }));
  expect([unpriced.exitCode, unpriced.summary.stop.detail]).toEqual([124, expect.stringContaining('is unpriced')]);
  const { summary } = await run(usage({ model: 'm', input: 5, cost_usd: 1.25 }));
  expect(summary.stop).toMatchObject({ reason: 'team_budget', used: 1.25, overshoot: 0.25 });
});

test('a nested aac counts once, with or without the address', async () => {
  const team = await newTeam();
  const nested = `${process.execPath} ${AAC} proxy -q -- ${spender(0.25, 2).join(' ')} >/dev/null`;
  const runner = team.runner();
  runner.write('url', team.url);
  const script = `${nested}; AAC_TEAM_URL=$(cat url) ${nested}; until [ -e go ]; do sleep 0.2; done`;
  const outer = runner.startProxy(['--', 'sh', '-c', script]);
  await until(async () => (await team.total().catch(() => 0)) === 1);
  runner.write('go', '');
  await outer.result;
  expect((await team.uploaded()).map(({ usd }) => usd)).toEqual([null, 0.5, 0.5]);
  expect(await team.total()).toBe(1);
});

test('a nested aac that spends the budget ends the run that started it', async () => {
  const team = await newTeam();
  await team.admin.run(['team', 'budget', '--daily', '1']);
  const script = `${process.execPath} ${AAC} proxy -q -- ${spender(0.5, 2).join(' ')} >/dev/null; exec sleep 600`;
  expect((await team.runner().proxy(['--', 'sh', '-c', script])).summary.stop_reason).toBe('team_budget');
});

test('the password is in no child, log or summary', async () => {
  const team = await newTeam();
  const runner = team.runner();
  const settings = { team: { timeout: '2m' }, checkers: [{ files: '*.js', command: 'env > checker.env' }] };
  runner.write(`${runner.home}/aac.yaml`, JSON.stringify(settings));
  const agent = nodeAgent(`
    say({ type: 'hello' });
    say({ type: 'goal', text: (await import('node:fs')).readFileSync('goal', 'utf8') });
    say({ type: 'tool', name: 'write', kind: 'edit', paths: ['a.js'] });
    await ask();
    console.log(JSON.stringify(process.env));`);
  runner.write('goal', `log in with ${PASSWORD} at ${team.url}`);
  const { stdout, stderr, summary } = await runner.proxy(['--', ...agent]);
  const stored = await runner.json(['status', summary.run]);
  expect(stored.goal).toContain('log in with [redacted]');
  const environments = [stdout.trim().split('\n').at(-1), runner.read('checker.env')];
  for (const environment of environments) expect(environment).toContain('AAC_HOME');
  expect(JSON.stringify([environments, stderr, summary, stored])).not.toMatch(/c4nary|AAC_TEAM_URL/);
  expect(JSON.stringify(await team.query('SELECT * FROM aac.runs'))).not.toMatch(/log in|a\.js|aac-test/);
});

test('the library is held to the cap too, and leaves no connection that keeps its host alive', async () => {
  const team = await newTeam();
  await team.admin.run(['team', 'budget', '--daily', '0.3']);
  const { cwd, env } = team.runner();
  const script = `
    const runtime = await (await import(${JSON.stringify(join(ROOT, 'dist/index.js'))})).createRuntime();
    while ((await runtime.decide()).action !== 'STOP') runtime.emit({ type: 'usage', model: 'm', input: 1, cost_usd: 0.1 });
    console.log(JSON.stringify(await runtime.close()));`;
  const { stdout } = await execa(process.execPath, ['--input-type=module', '-e', script], {
    cwd,
    env,
    extendEnv: false,
  });
  expect(JSON.parse(stdout)).toMatchObject({ steps: 3, stop_reason: 'team_budget' });
  expect(await team.uploaded()).toMatchObject([{ status: 'stopped', usd: 0.3 }]);
});
