import { get, type ServerResponse } from 'node:http';
import { PassThrough } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { streamEvents } from '../../../src/endpoints/dashboard/event-stream.js';
import type { Read } from '../../../src/endpoints/dashboard/reader-thread.js';
import { ndjson, until } from '../../support/aac.js';
import { decide, hello, times } from '../../support/native.js';
import { serving } from '../server/serving.js';
import { type Server, storedRun } from './feeding.js';

const decisions = (name: string, count: number) => [hello(), ...times(count, (index) => decide({ id: name + index }))];
const names = (name: string, count: number) => times(count, (index) => name + index);

function listen({ url }: Server, lastEventId?: string) {
  let text = '';
  const headers = lastEventId === undefined ? {} : { 'last-event-id': lastEventId };
  const request = get(`${url}/api/events`, { headers }, (response) => {
    response.setEncoding('utf8').on('data', (chunk) => {
      text += chunk;
    });
  }).on('error', () => undefined);
  onTestFinished(() => void request.destroy());
  const frames = () => [...text.matchAll(/id: (\d+)\nevent: (\w+)\ndata: (.*)\n\n/g)];
  return {
    ids: () => frames().flatMap(([, , event, data]) => (event === 'decision' ? JSON.parse(data).id : [])),
    lastEventId: () => frames().at(-1)?.[1],
    caughtUp: () => until(() => frames().at(-1)?.[2] === 'change'),
  };
}

test('resumes with no gap and no repeat, over many pages and a restart of the server', async () => {
  const first = await serving();
  const before = listen(first);
  await before.caughtUp();
  await storedRun(first, ...decisions('a', 30));
  await until(() => before.ids().length >= 30);
  first.child.kill('SIGKILL');
  await first.result;

  await first.box.run(['proxy'], { input: ndjson(...decisions('b', 450)) });
  const second = await serving(first.box);
  const after = listen(second, before.lastEventId());
  await storedRun(second, ...decisions('c', 5));
  await until(() => after.ids().includes('c4'));
  expect([...before.ids(), ...after.ids()]).toEqual([...names('a', 30), ...names('b', 450), ...names('c', 5)]);
});

test('a new client gets the latest few, and one from a replaced store gets all', async () => {
  const server = await serving();
  await storedRun(server, ...decisions('a', 25));
  const [fresh, stale] = [listen(server), listen(server, '9000')];
  await Promise.all([fresh.caughtUp(), stale.caughtUp()]);
  expect(fresh.ids()).toEqual(names('a', 25).slice(5));
  expect(stale.ids()).toEqual(names('a', 25));
});

test('reads no further than a client takes', async () => {
  const client = Object.assign(new PassThrough({ highWaterMark: 1000 }), { setTimeout: () => undefined });
  let pages = 0;
  const endless = async () => {
    await nextTurn();
    const position = ++pages;
    return { value: { decisions: [{ position, reason: 'x'.repeat(5000) }], position, hasMore: true } };
  };
  const streaming = streamEvents(client as unknown as ServerResponse, endless as unknown as Read, 0);
  for (let turn = 0; turn < 100; turn += 1) await nextTurn();
  expect(pages).toBe(1);
  client.resume();
  await until(() => pages > 10);
  client.destroy();
  await streaming;
});
