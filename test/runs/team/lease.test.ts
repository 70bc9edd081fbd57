import { expect, test } from 'vitest';
import type { Grant } from '../../../src/runs/team/budget/budget.js';
import { Lease } from '../../../src/runs/team/budget/lease.js';

/** A lease that was granted these dollars, and whose next renewal never gets an answer. */
async function leased(usd: number) {
  const answers: Grant[] = [{ verdict: 'granted', usd }];
  const holder = { usd: 0 };
  const exchange = async () => answers.shift() ?? new Promise<Grant>(() => undefined);
  const lease = new Lease({ slice: 1, lease_time: 3_600_000, used: () => holder.usd, exchange, renewed() {} });
  await lease.renew();
  return { lease, holder };
}

test.each([
  [0, 0.1],
  [1, 1],
  [1, 1.2],
])('a grant of $%d has no room after $%d, not even while that spend is being reported', async (granted, spent) => {
  const { lease, holder } = await leased(granted);
  expect(lease.hasRoom).toBe(true);
  holder.usd = spent;
  expect(lease.hasRoom).toBe(false);
  void lease.renew();
  expect(lease.hasRoom).toBe(false);
});

test('while a slice is being renewed, it admits one request and no more', async () => {
  const { lease, holder } = await leased(1);
  holder.usd = 0.5;
  void lease.renew();
  expect(lease.hasRoom).toBe(true);
  holder.usd = 0.6;
  expect(lease.hasRoom).toBe(false);
});
