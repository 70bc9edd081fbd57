import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Addition } from '../../../protocol/install.js';
import { add, presenceOf, readValue, remove } from '../../../src/setup/install/edit-file.js';

const common = { file: 'settings', purpose: 'hooks' } as const;
const HOOK: Addition = { ...common, format: 'jsonc', mode: 'append', at: ['hooks', 'Stop'], value: { run: 'aac' } };
const SERVER: Addition = { ...common, format: 'toml', at: ['servers', 'a "b".c'], value: { args: ['x'] } };

test.each([
  '{}',
  '{"a":1}',
  '{\r\n\t"a": 1\r\n}\r\n',
  '{\n  "a": 1 // why\n}',
  '{\n  "a": 1, // why, and how\n  /* more */\n}',
  '{\n  // nothing yet\n}',
  '{ "hooks": {} }',
  '{\n  "hooks": {\n    "Stop": []\n  }\n}',
  '{\n  "hooks": { "Stop": [{ "run": "mine" }] }\n}',
  '{\n  "hooks": {\n    "Stop": [\n      { "run": "mine" },\n    ],\n  },\n}',
])('adds to %j and takes it out again, to the byte', (original) => {
  const { text, made } = add(original, HOOK);
  expect(presenceOf(text, HOOK)).toBe('present');
  expect(text.includes('\r\n') && /[^\r]\n/.test(text)).toBe(false);
  expect(remove(text, made)).toBe(original);
});

test('keeps the meaning of any JSON, however it is laid out', () => {
  const values = fc.dictionary(fc.constantFrom('a', 'b // c', '"'), fc.jsonValue({ maxDepth: 2 }), { minKeys: 1 });
  const roundTrip = fc.property(values, fc.constantFrom('', '  ', '\t'), (value, indent) => {
    const original = JSON.stringify(value, null, indent);
    const { text, made } = add(original, HOOK);
    expect(JSON.parse(text)).toEqual({ ...JSON.parse(original), hooks: { Stop: [{ run: 'aac' }] } });
    expect(remove(text, made)).toBe(original);
  });
  fc.assert(roundTrip, { seed: 6, numRuns: 100 });
});

test.each([
  ['{"hooks": {"Stop": [{"run": "aac"}, 2]}}', '{"hooks": {"Stop": [ 2]}}'],
  ['{"hooks": {"Stop": [1, // one\n {"run": "aac"}]}}', '{"hooks": {"Stop": [1 // one\n ]}}'],
  ['{"hooks": {"Stop": [{"run": "aac"}], "Start": []}}', '{"hooks": { "Start": []}}'],
])("leaves the user's later edits in %j", (edited, expected) => {
  expect(remove(edited, { ...HOOK, found: 0 })).toBe(expected);
});

test('leaves a filler where later items are known by their position', () => {
  const text = remove('{"hooks": {"Stop": [{"run": "aac"}, 2]}}', { ...HOOK, filler: {}, found: 0 });
  expect(JSON.parse(text)).toEqual({ hooks: { Stop: [{}, 2] } });
});

test.each(['', 'a = 1\n', '# only a comment\r\n', '[servers.mine]\nargs = [\n  ["x"]\n]\n'])(
  'adds a table to %j and takes it out again, to the byte',
  (original) => {
    const { text, made } = add(original, SERVER);
    expect(readValue(text, 'toml')).toMatchObject({ servers: { 'a "b".c': { args: ['x'] } } });
    expect(remove(text, made)).toBe(original);
  },
);

test('leaves the tables and comments that follow its own', () => {
  const { text, made } = add('a = 1\n', SERVER);
  expect(remove(`${text}\n# mine\n[other]\nb = 2\n`, made)).toBe('a = 1\n\n# mine\n[other]\nb = 2\n');
});

test('says why a file cannot take an addition, and quotes none of it', () => {
  expect(() => add('{"hooks": []}', HOOK)).toThrow('hooks is not an object');
  expect(() => add('{"hooks": {"Stop": 1}}', HOOK)).toThrow('hooks.Stop is not a list');
  expect(() => add('{\n"key": secret}', HOOK)).toThrow(/^InvalidSymbol on line 2$/);
  expect(() => add('key = secret', SERVER)).toThrow(/^invalid TOML on line 1$/);
  expect(() => add('servers = { a = 1 }', SERVER)).toThrow('servers is written inline');
});
