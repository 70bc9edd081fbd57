import fc from 'fast-check';
import { expect, test } from 'vitest';
import { catalogOf } from '../../../src/setup/stack/catalog/catalog.js';
import { skillFrom } from '../../../src/setup/stack/catalog/metadata.js';
import { recommend } from '../../../src/setup/stack/recommend.js';
import { profileSchema, RISKS } from '../../../src/setup/stack/schemas.js';
import { search } from '../../../src/setup/stack/search.js';

const catalog = (rows) =>
  catalogOf('/', { skills: rows.map((row) => skillFrom(row.id, { risk: 'safe', ...row })), refused: [] });
const advise = (rows, profile) => recommend(catalog(rows), profileSchema.parse(profile));
const ids = (skills) => skills.map(({ id }) => id);

const charts = { id: 'charts', description: 'Draw charts.' };
const invoices = { id: 'invoices', description: 'Send invoices.' };
const maps = { id: 'maps', description: 'Render street maps.' };

test('takes one skill for each unrelated goal and leaves the rest uncovered', () => {
  const result = advise([charts, invoices, maps], { goals: ['chart', 'invoicing', 'goat-milking'] });
  expect(ids(result.recommended).sort()).toEqual(['charts', 'invoices']);
  expect(result.reasons).toEqual({ 'goat-milking': 'no skill addresses it' });
  for (const { score, factors } of result.recommended)
    expect(Object.values(factors).reduce((a, b) => a + b)).toBe(score);
});

test.each([['goat-milking'], ['the'], ['!!!'], ['volcano street festival catering']])(
  'nothing addresses %j',
  (goal) => {
    const result = advise([charts, invoices, maps], { goals: [goal], profile: { context: 'charts and invoices' } });
    expect(result).toMatchObject({ recommended: [], discovery: [], uncovered_goals: [goal] });
  },
);

test('prefers one skill that covers two goals', () => {
  const both = { id: 'reporting', description: 'Draw charts and send invoices.' };
  const result = advise([charts, invoices, maps, both], { goals: ['draw charts', 'send invoices'] });
  expect(result.recommended).toMatchObject([{ id: 'reporting', goals: ['draw charts', 'send invoices'] }]);
});

test("prefers the project's own framework", () => {
  const rows = ['Acme', 'Zenith'].map((name) => ({ id: `${name}-forms`, description: `Build forms in ${name}.` }));
  const result = advise(rows, { goals: ['forms'], profile: { frameworks: ['Zenith'] } });
  expect(ids(result.recommended)).toEqual(['Zenith-forms']);
});

test('a skill of unknown risk is a discovery until the policy allows it', () => {
  const rows = [
    { ...charts, risk: undefined },
    { ...maps, risk: 'critical' },
  ];
  const result = advise(rows, { goals: ['charts', 'maps'] });
  expect([ids(result.recommended), ids(result.discovery)]).toEqual([[], ['charts']]);
  expect(ids(advise(rows, { goals: ['charts'], allowed_risk: ['unknown'] }).recommended)).toEqual(['charts']);
});

test('brings dependencies along and keeps conflicting skills apart', () => {
  const rows = [{ ...charts, requires: ['maps'] }, { ...maps, requires: ['charts'] }, invoices];
  expect(ids(advise(rows, { goals: ['charts'] }).recommended)).toEqual(['charts', 'maps']);
  const clash = advise([charts, { ...invoices, conflicts: ['charts'] }], { goals: ['charts', 'invoices'] });
  expect(Object.values(clash.reasons)).toEqual(['invoices conflicts with charts']);
});

test('under a budget it takes a shorter skill to cover more goals', () => {
  const wordy = { id: 'charts', description: 'Draw charts, and more charts. '.repeat(4) };
  const rows = [wordy, { id: 'plots', description: 'Draw charts.' }, { id: 'mail', description: 'Send invoices.' }];
  const goals = ['charts', 'invoices'];
  expect(ids(advise(rows, { goals }).recommended)).toEqual(['charts', 'mail']);
  expect(ids(advise(rows, { goals, token_budget: 45 }).recommended).sort()).toEqual(['mail', 'plots']);
});

test('search knows short forms and other scripts', () => {
  const rows = [charts, { id: 'pods', description: 'Run Kubernetes.' }, { id: 'zh', description: '数据库迁移' }];
  expect(['k8s', '数据库', 'goat'].map((words) => ids(search(catalog(rows), words, 5)))).toEqual([
    ['pods'],
    ['zh'],
    [],
  ]);
});

const word = fc.constantFrom('chart', 'invoice', 'map', 'docker', 'container', 'test', 'Acme', 'guide', 'sql');
const phrase = fc.array(word, { minLength: 1, maxLength: 3 }).map((words) => words.join('-'));
const someIds = fc.array(word, { maxLength: 1 });
const rowsAndProfile = fc.tuple(
  fc.uniqueArray(
    fc.record({
      id: fc.oneof(word, phrase),
      description: phrase,
      risk: fc.constantFrom(...RISKS, undefined),
      targets: fc.record({ one: fc.constantFrom('supported', 'supported', 'blocked') }),
      requires: fc.oneof(fc.constant([]), someIds),
      conflicts: someIds,
    }),
    { selector: ({ id }) => id, minLength: 5, maxLength: 30, size: 'max' },
  ),
  fc.record({
    goals: fc.array(phrase, { minLength: 1, maxLength: 4 }),
    optional_goals: fc.array(phrase, { maxLength: 2 }),
    allowed_risk: fc.subarray([...RISKS]),
    token_budget: fc.option(fc.nat(80), { nil: undefined }),
  }),
);

test('the order of the catalog changes no byte', () => {
  const shuffled = rowsAndProfile.chain(([rows, profile]) =>
    fc.tuple(fc.constant(rows), fc.shuffledSubarray(rows, { minLength: rows.length }), fc.constant(profile)),
  );
  const holds = fc.property(shuffled, ([rows, others, profile]) => {
    expect(JSON.stringify(advise(others, profile))).toBe(JSON.stringify(advise(rows, profile)));
  });
  fc.assert(holds, { seed: 1, numRuns: 200 });
});

test('nothing that the policy forbids is ever recommended', () => {
  let recommended = 0;
  const holds = fc.property(rowsAndProfile, ([rows, profile]) => {
    const result = advise(rows, profile);
    const chosen = ids(result.recommended);
    for (const row of rows.filter(({ id }) => chosen.includes(id))) {
      recommended++;
      expect(profile.allowed_risk).toContain(row.risk ?? 'unknown');
      expect(row.targets.one).toBe('supported');
      expect(chosen).toEqual(expect.arrayContaining(row.requires));
      expect(row.conflicts.filter((id) => id !== row.id && chosen.includes(id))).toEqual([]);
    }
    expect(new Set(chosen).size).toBe(chosen.length);
    expect(result.tokens_per_request).toBeLessThanOrEqual(profile.token_budget ?? Number.POSITIVE_INFINITY);
  });
  fc.assert(holds, { seed: 2, numRuns: 400 });
  expect(recommended).toBeGreaterThan(100);
});
