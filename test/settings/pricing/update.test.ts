import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { catalogIn } from '../../../src/settings/pricing/prices.js';
import { updateCatalog } from '../../../src/settings/pricing/update.js';
import { ndjson, sandbox } from '../../support/aac.js';
import { usage } from '../../support/native.js';

const catalogWith = (fields: object = {}) => {
  const prices = { input_mtok: 7, output_mtok: 9, teleports_kcount: 1 };
  const model = { id: 'claude-opus-9', match: { equals: 'claude-opus-9' }, prices, ...fields };
  return JSON.stringify([{ id: 'anthropic', name: 'Anthropic', api_pattern: '.*', models: [model] }]);
};

test('doctor names a model at a stand-in, until an update lists it', async () => {
  const box = sandbox();
  const input = ndjson(usage({ model: 'claude-opus-9', input: 100_000 }));
  const prices = async () => (await box.json(['doctor'])).findings.find(({ check }) => check === 'prices');
  expect((await box.proxy([], { input })).stderr).toContain('claude-opus-5-5, as a stand-in');
  expect(await prices()).toMatchObject({ detail: expect.stringMatching(/^claude-opus-9 has no list price/) });

  const updated = await box.run(['models', '--update', box.write('new.json', `\uFEFF${catalogWith()}\r\n`)]);
  expect(updated).toMatchObject({ exitCode: 0, stderr: '' });
  expect((await box.proxy([], { input })).summary.cost).toEqual({ usd: 0.7, basis: 'estimated' });
  expect(await prices()).toMatchObject({ status: 'ok' });
});

test('takes a catalog from a URL, and keeps the shipped prices of what it lacks', async () => {
  const { home } = sandbox();
  const server = createServer(({ url }, response) => response.writeHead(url === '/' ? 200 : 404).end(catalogWith()));
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as { port: number }).port}/`;
  await expect(updateCatalog(home, `${url}gone`)).rejects.toThrow('the server answered 404');
  expect(await updateCatalog(home, url)).toEqual({ source: url, models: 1 });
  const inputs = ['claude-opus-9', 'claude-sonnet-4-6', 'gpt-5.4'].map((model) => catalogIn(home)(model)?.input);
  expect(inputs).toEqual([7, 3, 2.5]);
});

test.each([
  ['<html>'],
  ['[]'],
  [catalogWith({ prices: { input_mtok: -1 } })],
  [catalogWith({ match: { regex: '(' } })],
  [catalogWith({ prices: [{ constraint: { moon: 'full' }, prices: {} }] })],
])('a bad catalog changes nothing: %#', async (text) => {
  const box = sandbox();
  await updateCatalog(box.home, box.write('good.json', catalogWith()));
  const before = box.read(join(box.home, 'prices.json'));
  await expect(updateCatalog(box.home, box.write('bad.json', text))).rejects.toThrow(/bad.json is not a catalog/);
  expect(box.read(join(box.home, 'prices.json'))).toBe(before);
});
