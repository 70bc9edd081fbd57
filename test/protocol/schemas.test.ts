import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { ACTIONS } from '../../protocol/actions.js';
import { agentEventSchema } from '../../protocol/any-event.js';
import { decisionSchema } from '../../protocol/decision.js';
import { settingsSchema } from '../../src/settings/schema.js';
import { ndjson, parseLines, ROOT, sandbox } from '../support/aac.js';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const accepts = (name: string) =>
  new Ajv({ allowUnionTypes: true }).compile(JSON.parse(read(`dist/schema/${name}.json`)));

test("the demo's events and summary are valid", async () => {
  const box = sandbox();
  const { stdout } = await box.run(['demo', '--summary', 'summary.json']);
  const isEvent = accepts('event');
  expect(new Set(parseLines(stdout).map((line) => isEvent(line)))).toEqual(new Set([true]));
  expect(accepts('summary')(JSON.parse(box.read('summary.json')))).toBe(true);
});

test('an event needs its mark and right values, and may have more fields', () => {
  const events = [{ aac: 1, type: 'end', mine: 1 }, { type: 'end' }, { aac: 1, type: 'usage', input: -1 }];
  expect(events.map((event) => accepts('event')(event))).toEqual([true, false, false]);
});

test('a real answer is a valid decision', async () => {
  const box = sandbox();
  box.write('asks', ndjson({ aac: 1, type: 'decide', id: 7 }));
  await box.proxy(['--bridge', 'native', '--', 'sh', '-c', 'cat asks; head -n 1 > answer']);
  const answer = JSON.parse(box.read('answer'));
  expect([answer, { ...answer, action: 'DANCE' }].map((line) => accepts('decision')(line))).toEqual([true, false]);
});

test.for([
  [{}, true],
  [{ models: ['small', { id: 'large', tier: 'large' }], limits: { max_time: '10m', max_cost: 2 } }, true],
  [{ agents: { a: 'my agent', b: ['my', 'agent'], c: { command: 'x' } } }, true],
  [{ streams: { mine: { message: { when: {}, text: 't' }, end: [{ when: {} }] } } }, true],
  [{ limits: { max_cots: 1 } }, false],
  [{ models: [3] }, false],
] as const)('the settings schema agrees with aac on %j', ([settings, isValid]) => {
  expect([accepts('settings')(settings), settingsSchema.safeParse(settings).success]).toEqual([isValid, isValid]);
});

test('the protocol page names every event, field and action, and its lines are valid', () => {
  const page = read('docs/protocol.md');
  const shapes = [...agentEventSchema.options.map((event) => event.shape), decisionSchema.shape];
  const types = agentEventSchema.options.map((event) => event.shape.type.value);
  const names = [...types, ...shapes.flatMap((shape) => Object.keys(shape)), ...ACTIONS];
  expect(names.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
  const [isEvent, isDecision] = [accepts('event'), accepts('decision')];
  const lines = [...page.matchAll(/^[→←] (\{.*\})$/gm)].map(([, line]) => JSON.parse(line));
  expect(new Set(lines.map((line) => isEvent(line) || isDecision(line)))).toEqual(new Set([true]));
});
