import { expect, test } from 'vitest';
import { ModelChoice } from '../../../bridges/gemini/steer/model-choice.js';
import { Pilot } from '../../../bridges/kit/pilot.js';
import { fallbackDecision } from '../../../protocol/fallback.js';

test.each([
  ['gemini-3.1-pro-preview', 'gemini-3.1-pro-preview', 'applied'],
  ['pro', 'gemini-3.1-pro-preview', 'applied'],
  ['gemini-3.1-pro-preview', 'gemini-3.8-flash', 'refused'],
  ['gemini-3.8-flash@high', 'gemini-3.8-flash', 'refused'],
])('a switch from Flash to %s that %s answers is %s, and only then', async (rung, reply, expected) => {
  const receipts: string[] = [];
  const helm = new Pilot({ emit: ({ status }) => receipts.push(status) }, 'Gemini CLI', ['switch']).helm();
  const choice = new ModelChoice(helm);
  choice.replied('gemini-3.8-flash');
  await helm.take({ ...fallbackDecision(1, 'test'), action: 'RUN_LARGE_MODEL', resource: rung });
  choice.modelFor('gemini-3.8-flash');
  expect(receipts).toEqual([]);
  choice.replied(reply);
  expect(receipts).toEqual([expected]);
});
