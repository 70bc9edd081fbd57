import { expect, test } from 'vitest';
import { checkTeam } from '../../src/runs/team/check-team.js';
import { teamDatabase } from '../../src/runs/team/database/connection.js';
import { withLocalStore } from '../../src/runs/team/local-store.js';
import { settingsSchema } from '../../src/settings/schema.js';
import { claudeSession } from '../endpoints/hooks/session.js';
import { PATIENT, until, usePostgres } from './team.js';

const newTeam = usePostgres();
const placeOf = (AAC_TEAM_URL: string, team = PATIENT) => ({
  home: '',
  env: { AAC_TEAM_URL },
  settings: settingsSchema.parse({ team }),
});

test('a database that was frozen is used again as soon as it answers, with no rest in between', async () => {
  const team = await newTeam();
  const database = teamDatabase(placeOf(team.url, { timeout: '2s' }));
  const works = () => database.inspect('SELECT 1').then(Boolean, () => false);
  await until(works);
  const thaw = team.server.freeze();
  await expect(database.inspect('SELECT 1')).rejects.toThrow('raise team.timeout');
  expect(await works()).toBe(false);
  thaw();
  // Counted in calls, which a loaded machine does not add to: a rest of ten seconds would refuse a hundred.
  let refused = 0;
  await until(async () => (await works()) || void ++refused);
  expect(refused).toBeLessThan(30);
});

test("a session's hooks learn of the end of an outage without another hook, so refuse stops nothing after it", async () => {
  const team = await newTeam();
  const settings = `team: ${JSON.stringify({ ...PATIENT, when_unreachable: 'refuse' })}`;
  const session = claudeSession(settings, team.runner());
  const failure = () =>
    withLocalStore(session.box.home, (db) => db.prepare('SELECT failure FROM team_standing').pluck().get());
  await team.server.crash();
  await session.prompt();
  await until(failure);
  expect(await session.prompt()).toMatchObject({ reason: expect.stringContaining('check that the server is running') });
  await team.server.start();
  await until(() => failure() === null);
  expect(await session.prompt()).toBeUndefined();
});

test('the doctor fails a role until it can use the schema, and its remedy works', async () => {
  const team = await newTeam();
  await team.query("CREATE ROLE guest LOGIN PASSWORD 'guest-password'");
  const guest = placeOf(team.url.replace(/aac:[^@]*@/, 'guest:guest-password@'));
  expect(await checkTeam(guest)).toMatchObject([{ problem: expect.stringContaining('lacks CREATE on the database') }]);
  await team.status();
  await team.query('GRANT USAGE ON SCHEMA aac TO guest; GRANT SELECT ON ALL TABLES IN SCHEMA aac TO guest');
  const [{ problem, remedy }] = await checkTeam(guest);
  expect(problem).toContain('INSERT/UPDATE on aac.spend');
  await team.query(/GRANT [^,]+/.exec(remedy)[0]);
  expect(await checkTeam(guest)).toEqual([]);
  const { summary } = await team.runner().proxy(['--', 'true'], { env: guest.env });
  expect(summary.warnings).toBeUndefined();
});

test.each([
  [/aac:[^@]*@/, 'aac:wrong-password@', 'correct the user and the password'],
  [/$/, '_mistyped', 'create that database'],
  [/$/, '?sslmode=verify-full', 'set sslmode'],
  [/$/, '?options=-c%20default_transaction_read_only%3Don', 'primary server'],
])('a connection that fails names its remedy: %s %s', async (part, mistake, remedy) => {
  const { url } = await newTeam();
  expect(await checkTeam(placeOf(url.replace(part, mistake)))).toMatchObject([
    { remedy: expect.stringContaining(remedy) },
  ]);
});

test('the time at which a cap resets says its zone', async () => {
  const team = await newTeam();
  const env = { TZ: 'Asia/Tokyo' };
  expect((await team.admin.run(['team', 'budget', '--daily', '0'], { env })).stdout).toContain(' 00:00 UTC');
  expect((await team.runner().proxy(['--', 'true'], { env })).stderr).toMatch(/resets at [\d-]+ 00:00 UTC/);
});
