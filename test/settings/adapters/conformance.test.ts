import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import example from '../../../examples/bridge.mjs';
import { checkBridge } from '../../../src/index.js';
import { SHIPPED_BRIDGES } from '../../../src/runs/bridges.js';
import { parseLines } from '../../support/aac.js';

const api = { min: 1, max: 1 };
const lines = parseLines(readFileSync('examples/bridge.ndjson', 'utf8'));
const visibility = { usage: 'request', steps: true, runningTools: true };

test('passes the example, a bridge with no methods, and those that ship with aac', () => {
  expect(checkBridge(example, { command: ['/usr/bin/acme', 'Fix it'], lines })).toEqual([]);
  expect(checkBridge({ name: 'bare', api })).toEqual([]);
  for (const bridge of SHIPPED_BRIDGES.filter(({ name }) => name !== 'native')) {
    expect(checkBridge({ ...bridge, api }), bridge.name).toEqual([]);
  }
});

test.each([
  [{ api: undefined }, 'declares no API range'],
  [{ api: { min: 2, max: 3 } }, 'needs bridge API 2 to 3, and this aac has 1'],
  [{ name: '../acme' }, 'bridge.name'],
  [{ levers: ['teleport'] }, 'bridge.levers.0'],
  [{ observe: true }, 'bridge.observe: expected a function'],
  [{ detectCommand: () => true }, 'detectCommand claims `true`'],
  [{ detectLine: (line) => 'type' in line || 'acme' in line }, 'which any program may print'],
  [{ detectLine: () => false }, 'claims none of the sample lines'],
  [{ observe: () => ({ visibility }) }, 'session.decode'],
  [{ observe: async () => ({ visibility, decode() {} }) }, 'session.visibility'],
  [{ observe: () => ({ visibility, decode: () => true }) }, 'decode()'],
  [
    { observe: (host) => ({ visibility, decode: () => host.emit({ type: 'usage', input: '7' }) }) },
    'usage event.input',
  ],
  [{ taskCommand: () => 'acme run' }, 'taskCommand()'],
])('finds the fault in %o', (change, message) => {
  const finding = { severity: 'error', message: expect.stringContaining(message) };
  expect(checkBridge({ ...example, ...change }, { lines })).toContainEqual(finding);
});

test('warns once of a decoder that a changed field makes throw', () => {
  const decode = (host) => (line) => {
    if (line.acme === 'reply') host.emit({ type: 'usage', input: line.tokens.prompt });
  };
  const findings = checkBridge({ ...example, observe: (host) => ({ visibility, decode: decode(host) }) }, { lines });
  expect(findings).toEqual([{ severity: 'warning', message: expect.stringContaining('throws on {"acme":"reply"') }]);
});
