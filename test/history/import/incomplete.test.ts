import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ndjson } from '../../support/aac.js';
import { storeBox } from './store.js';
import { START, transcript } from './transcript.js';

const gapsIn = ({ db }) =>
  db
    .prepare('SELECT summary FROM runs')
    .pluck()
    .all()
    .map((summary) => JSON.parse(summary).gaps);

test.each([
  ['its final counts', (_, last) => [last]],
  ['a total', (log) => log.total(100, 40, 1)],
])('a reply that has only a placeholder is incomplete, as in a replay, until %s', async (_, later) => {
  const box = storeBox();
  const log = transcript('s');
  const [first, last] = log.step({ id: 'msg_1', input: 100, output: 40 });
  const path = box.log('s.jsonl', [first]);
  box.import(path);
  expect(gapsIn(box)).toEqual([['the final counts of some requests never came']]);
  expect(gapsIn(box)).toEqual([(await box.json(['replay', path])).gaps]);
  expect(box.report().activity.incomplete).toBe(1);

  appendFileSync(path, ndjson(...later(log, last)));
  box.import(path);
  expect(gapsIn(box)).toEqual([undefined]);
});

test('a doubt from an earlier turn outlives the import of later ones', () => {
  const box = storeBox();
  const log = transcript('s');
  const turn = (id: string) => [...log.prompt(id), ...log.step({ id, input: 200, output: 20 })];
  const path = box.log('s.jsonl', log.step({ id: 'msg_1', input: 100, output: 40 }).slice(0, 1), turn('msg_2'));
  box.import(path);
  appendFileSync(path, ndjson(...turn('msg_3')));
  box.import(path);
  expect(box.report().activity.incomplete).toBe(1);
});

test("a session is incomplete until its sub-agent's log is imported", () => {
  const box = storeBox();
  const tool = { name: 'Agent', input: { prompt: 'Look' }, output: 'Looked.' };
  const lines = transcript('s').step({ id: 'msg_1', input: 100, output: 10, tool });
  Object.assign(lines[2], { toolUseResult: { agentId: 'a1', status: 'completed' } });
  box.import(box.log('s.jsonl', lines));
  expect(gapsIn(box)).toEqual([[expect.stringContaining('sub-agents')]]);
  const agent = transcript('s', { agentId: 'a1', start: START + 500 });
  box.import(box.log('agent-a1.jsonl', agent.step({ id: 'msg_2', input: 50, output: 5 })));
  expect(gapsIn(box)).toEqual([undefined]);
});
