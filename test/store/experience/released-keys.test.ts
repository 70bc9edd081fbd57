import { expect, test } from 'vitest';
import { findReusable } from '../../../src/store/experience/look-up.js';
import { solvedBefore } from './repository.js';

/** A store whose result has the key that version 0.1.0 gave to its goal. */
async function storedByRelease(goal: string, key: string) {
  const { db, stored } = await solvedBefore(goal);
  db.prepare('UPDATE experiences SET goal_key = ?').run(key);
  return (asked: string) => findReusable(db, { ...stored(), goal: asked }, () => true) !== undefined;
}

test('a goal that was keyed without its courtesy is found by its own words, and by no others', async () => {
  const goal = 'Could you fix the test, and please be quick? Thanks!';
  const isFound = await storedByRelease(goal, 'd59a39c8c43d566b7311658cef284ba6');
  expect([isFound(goal), isFound('Fix the test, and be quick')]).toEqual([true, false]);
});

test('such a goal is still told from one with another masked value', async () => {
  const goal = 'Hi, set password=hunter-one in the config';
  const isFound = await storedByRelease(goal, '61b88cc4f42739f46797cb75247b3bb3');
  expect([isFound(goal), isFound(goal.replace('hunter-one', 'hunter-two'))]).toEqual([true, false]);
});
