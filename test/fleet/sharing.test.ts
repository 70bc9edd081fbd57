import { expect, test } from 'vitest';
import { FIX, FIXED, LARGE_USD, NOTHING, project, SMALL_USD, type Turn, WRONG } from '../tasks/project.js';
import { PATIENT, SHOP, usePostgres } from './team.js';

const newTeam = usePostgres();

/** A fresh machine with its own checkout of the same repository. */
function checkout(url: string, plan: Record<string, Turn[]>, share_experience = true, remote = SHOP) {
  const runner = project(plan, { settings: { team: { ...PATIENT, share_experience } } });
  runner.sh(`git remote add origin https://${remote}.git`);
  Object.assign(runner.env, { AAC_TEAM_URL: url });
  return runner;
}

test('a result verified on one runner is reused on a fresh one with no model request', async () => {
  const team = await newTeam();
  expect((await checkout(team.url, { small: [FIX] }).task()).exitCode).toBe(0);

  // It costs nothing, so a spent budget does not stand in its way.
  await team.admin.run(['team', 'budget', '--daily', '0']);
  const fresh = checkout(team.url, { small: [WRONG] });
  const { exitCode, stderr } = await fresh.task(['--verify', 'grep -q "a + b" sum.js && test -z "$AAC_TEAM_URL"']);
  expect([exitCode, fresh.calls(), fresh.read('sum.js')], stderr).toEqual([0, [], FIXED]);

  const unwilling = checkout(team.url, { small: [FIX] }, false);
  const stranger = checkout(team.url, { small: [FIX] }, true, 'example.com/acme/blog');
  for (const runner of [unwilling, stranger]) {
    expect(await runner.task()).toMatchObject({ exitCode: 124, summary: { stop_reason: 'team_budget' } });
    expect(runner.calls()).toEqual([]);
  }
});

test("a teammate's patch that fails the local check is not accepted, and is retired for the team", async () => {
  const team = await newTeam();
  await checkout(team.url, { small: [WRONG] }).task(['--verify', 'grep -qF "a * b" sum.js']);
  const strict = checkout(team.url, { small: [FIX] });
  expect([(await strict.task()).exitCode, strict.calls().length, strict.read('sum.js')]).toEqual([0, 1, FIXED]);
  const shared = await team.query('SELECT id, data IS NULL AS retired FROM aac.experiences ORDER BY added_at');
  expect(shared.map(({ retired }) => retired)).toEqual([true, false]);

  await team.admin.run(['team', 'forget', shared[1].id.slice(0, 8)]);
  strict.sh('git checkout -q .');
  await strict.task();
  expect(strict.calls().length).toBeGreaterThan(1);
});

test('a retired patch returns once it is verified afresh, also to a machine that had retired its copy', async () => {
  const team = await newTeam();
  const first = checkout(team.url, { small: [FIX] });
  await first.task();
  await checkout(team.url, { small: [NOTHING] }).task(['--verify', 'false', '--repairs', '0']);
  first.sh('git checkout -q .');
  await first.task(['--verify', 'false', '--repairs', '0']);
  const results =
    "SELECT data IS NULL AS retired FROM aac.experiences WHERE coalesce(data ->> 'kind', 'result') = 'result'";
  expect(await team.query(results)).toEqual([{ retired: true }]);

  expect((await checkout(team.url, { small: [FIX] }).task()).summary.cached).toBe(false);
  for (const runner of [first, checkout(team.url, { small: [WRONG] })]) {
    expect((await runner.task()).summary).toMatchObject({ result: 'verified', cached: true });
  }
});

test('a result from an outage is shared later, and a shared patch that leaves the repository is refused', async () => {
  const team = await newTeam();
  const offline = checkout(team.url, { small: [FIX] });
  await team.server.crash();
  expect((await offline.task()).stderr).toContain('the experience is shared later');
  await team.server.start();
  await offline.run(['team', 'sync']);
  const spoil = "UPDATE aac.experiences SET data = replace(data::text, 'sum.js', '../sum.js')::json RETURNING id";
  expect(await team.query(spoil)).toHaveLength(1);

  const fresh = checkout(team.url, { small: [FIX] });
  expect((await fresh.task()).stderr).toContain('is not a path inside the repository');
  expect(fresh.calls()).toHaveLength(1);
});

test("the team's report and ladder read what every runner uploaded, and no content is in it", async () => {
  const team = await newTeam();
  const runners = [checkout(team.url, { small: [FIX] }, false), checkout(team.url, { large: [FIX] }, false)];
  let saved = 0;
  for (const runner of runners) saved += (await runner.task()).summary.savings.net_usd;
  await team.runner({}, 'https://example.com/acme/blog').spend(0.25, 2);

  const report = await team.admin.json(['report', '--team', '--by', 'project']);
  expect(report.rows).toMatchObject([
    { key: 'example.com/acme/blog', requests: 2, tokens: { input: 200 }, cost: { usd: 0.5 } },
    { key: SHOP, requests: 2, tokens: { input: 2000 }, cost: { usd: expect.closeTo(SMALL_USD + LARGE_USD, 9) } },
  ]);
  expect(report.savings.achieved).toMatchObject({ tasks: 2, net_usd: expect.closeTo(saved, 9) });
  expect(await team.total()).toBeCloseTo(0.5 + SMALL_USD + LARGE_USD, 9);

  const ladder = await team.admin.run(['ladder', '--team', '--json']);
  expect(JSON.parse(ladder.stdout), ladder.stderr).toMatchObject({ tasks: 2 });
  const everything = await team.query('SELECT r::text FROM aac.runs r UNION ALL SELECT t::text FROM aac.tasks t');
  expect(JSON.stringify(everything)).not.toMatch(/failing test|sum\.js|aac-test/);
  expect(await team.query('SELECT id FROM aac.experiences')).toEqual([]);
});

test('a result that version 0.1.0 shared under another key is found by its goal, however old it is', async () => {
  const team = await newTeam();
  await checkout(team.url, { small: [FIX] }).task();
  // Its size keeps it from coming along with the latest small ones.
  await team.query("UPDATE aac.experiences SET goal_key = 'another', bytes = 1000000");
  const fresh = checkout(team.url, { small: [WRONG] });
  expect([(await fresh.task()).exitCode, fresh.calls(), fresh.read('sum.js')]).toEqual([0, [], FIXED]);
});
