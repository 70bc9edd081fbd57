import { expect, test } from 'vitest';
import { nextStep } from '../../src/history/overview/next-step.js';
import { buildOverview } from '../../src/history/overview/overview.js';
import { catalogPrice } from '../../src/settings/pricing/prices.js';
import { storeBox } from '../history/import/store.js';
import { transcript } from '../history/import/transcript.js';
import { history } from '../history/tuning/sessions.js';
import { hasTmux, inTerminal } from '../view/tmux.js';

const prices = { configured: new Map(), catalog: catalogPrice };

test("sums today, this week, this month and the plan's block, and sees each new request", () => {
  const box = storeBox();
  // The eleventh is a Wednesday. Sonnet's input costs $3 a million tokens.
  const at = (day: number, hour: number) => new Date(2026, 2, day, hour, 30).getTime();
  const spend = (start: number, input: number) =>
    box.import(box.log(`${input}.jsonl`, transcript(`s${input}`, { start }).step({ id: `m${input}`, input })));
  const overview = () => buildOverview(box.db, { home: box.home, harnesses: [], prices }, at(11, 15));
  expect(overview()).toBeUndefined();
  [at(0, 12), at(8, 12), at(9, 12), at(11, 1)].forEach((start, index) => void spend(start, 1000 * 2 ** index));
  expect(overview()).toMatchObject({ total: { cost: { usd: 0.045 } }, blocks: [] });

  spend(at(11, 13), 100_000);
  const { today, week, month, total, blocks, parts } = overview();
  expect([today, week, month, total, ...blocks].map(({ cost }) => cost.usd)).toEqual([0.324, 0.336, 0.342, 0.345, 0.3]);
  expect(parts.reduce((sum, { cost }) => sum + cost.usd, 0)).toBeCloseTo(0.345, 6);
});

test('the next step is to undo a loss, or else to tune, or else to look at waste', () => {
  const total = { cost: { usd: 100 } };
  const waste = [{ title: 'Loops', usd: 9, worst_run: '3f2a91c0-1' }];
  const advice = [{ harness: 'claude', projected: { usd: 40 }, against_current: { usd: 29 } }];
  const achieved = [{ harness: 'codex', active: true, saved_usd: -2 }];
  expect(nextStep({ total, waste, advice, achieved }).command).toBe('aac tune --undo codex');
  expect(nextStep({ total, waste, advice, achieved: [] })).toEqual({
    command: 'aac tune --apply',
    why: expect.stringContaining('~$29.00 (29%)'),
  });
  expect(nextStep({ total, waste, advice: [], achieved: [] }).command).toBe('aac explain 3f2a91c0');
});

test.skipIf(!hasTmux)(
  'alone in a terminal it says where it looked, and later leads to a saving in one screen',
  async () => {
    const line =
      'aac; until [ -f logs ]; do sleep 0.1; done; clear; aac; echo shown; read go; aac tune --apply --yes; clear; aac';
    const terminal = inTerminal({ agent: '', line });
    expect(await terminal.shows(/aac demo/)).toContain('~/.claude/projects');

    // Old logs must lead somewhere too.
    for (const [name, text] of Object.entries(history({ steps: 55, start: Date.now() - 90 * 86_400_000 })))
      terminal.write(`${terminal.root}/.claude/projects/shop/${name}`, text);
    terminal.open('logs');
    expect(await terminal.shows(/shown/)).toMatch(
      /^YOUR AGENTS[\s\S]*Where the money went: ~\$[\s\S]*Next: aac tune --apply\n.*~\$/,
    );
    terminal.tmux('send-keys', 'Enter');
    expect(await terminal.shows(/exit 0/)).toMatch(/Next: aac (?!tune --apply)/);
    expect(terminal.read(`${terminal.root}/.claude/settings.json`)).toContain('autoCompactWindow');
  },
);
