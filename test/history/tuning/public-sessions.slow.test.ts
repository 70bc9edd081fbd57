import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HARNESS_BRIDGES } from '../../../bridges/index.js';
import { threadsIn } from '../../../src/history/context/threads.js';
import { advise } from '../../../src/history/tuning/advise.js';
import { sessionsOf, Trials } from '../../../src/history/tuning/trials.js';
import { tunableHarnesses } from '../../../src/history/tuning/tune.js';
import { catalogPrice } from '../../../src/settings/pricing/prices.js';
import { SHARED } from '../../support/aac.js';
import { storeBox } from '../import/store.js';

const ARCHIVE = join(SHARED, 'data/sessions.tar.xz');

test.skipIf(!existsSync(ARCHIVE)).each([
  ['claude', 0.3],
  ['codex', 0.2],
])('the public sessions of %s save %s or more, and half of them choose well for the rest', async (name, least) => {
  const box = storeBox();
  execFileSync('tar', ['-xJf', ARCHIVE, '-C', box.cwd, `sessions/recent/${name}`]);
  box.import(box.path('sessions'));
  const harness = (await tunableHarnesses(HARNESS_BRIDGES, { HOME: box.cwd })).find((each) => each.name === name);
  const sessions = sessionsOf(threadsIn(box.db, {}, { configured: new Map(), catalog: catalogPrice }));
  const { projected, replayed_usd } = advise(sessions, harness, 'key');
  expect(projected.share).toBeGreaterThan(least);
  expect(Math.abs(replayed_usd / box.total().cost.usd - 1)).toBeLessThan(0.01);

  const size = Math.floor(sessions.length / 2);
  const halves = fc.sample(fc.subarray(sessions, { minLength: size, maxLength: size }), { seed: 1, numRuns: 20 });
  for (const half of halves) {
    const rest = sessions.filter((session) => !half.includes(session));
    const trials = new Trials(rest, { ...harness.compaction, cappedTools: harness.cappedTools });
    const kept = trials.gain(advise(half, harness, 'key').settings).usd;
    expect(kept / advise(rest, harness, 'key').projected.usd).toBeGreaterThan(0.9);
  }
});
