import { watch } from 'node:fs';
import { expect, test } from 'vitest';
import { claudeSession, REQUEST_TOKENS } from '../endpoints/hooks/session.js';
import { serving } from '../endpoints/server/serving.js';
import { ndjson, until } from '../support/aac.js';
import { usage } from '../support/native.js';
import { dice, PATIENT, ROUNDS } from './effort.js';
import { integrityOf } from './integrity.js';

test('counts each request of a session once, whenever the server is killed', PATIENT, async () => {
  const session = claudeSession();
  const roll = dice();
  let steps = 0;
  await session.prompt();
  for (let round = 0; round < 4 * ROUNDS; round += 1) {
    const server = await serving(session.box);
    // It dies in the middle of its work, at a seeded one of its writes to the store.
    let writesLeft = roll.below(12);
    const watcher = watch(session.box.home, () => writesLeft-- === 0 && server.child.kill('SIGKILL'));
    // Each hook must exit 0 in silence, or the step throws.
    for (; server.child.signalCode === null; steps += 1) await session.step();
    watcher.close();
    expect(integrityOf(session.box.home)).toBe('ok');
  }
  session.reply('end_turn');
  await session.hook('Stop');
  await session.hook('SessionEnd');
  const { today, runs } = await session.box.json(['status']);
  expect(runs).toMatchObject([{ status: 'completed', tokens: { input: (steps + 1) * REQUEST_TOKENS } }]);
  expect(today.usd).toBeCloseTo((steps + 1) * 0.1);
});

test("shows a killed server's open run as interrupted, with what it had spent", async () => {
  const server = await serving();
  const { run } = JSON.parse((await server.call('POST', '/v1/runs')).text);
  await server.call('POST', `/v1/runs/${run}`, { body: ndjson(usage({ input: 1, cost_usd: 2 })) });
  await until(async () => (await server.box.json(['status'])).today.usd === 2);
  server.child.kill('SIGKILL');
  await server.result;
  expect(await server.box.json(['status', run])).toMatchObject({ status: 'interrupted', cost: { usd: 2 } });
});
