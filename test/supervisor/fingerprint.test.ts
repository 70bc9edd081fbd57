import { expect, test } from 'vitest';
import { callFingerprint, resultFingerprint } from '../../src/supervisor/loop/fingerprint.js';

// A session that began before an upgrade compares its saved hashes with new ones. These are release 0.1.0's.
test.each([
  ['plain text', '1141575608', '-1158729727'],
  ['ran 12 tests in 1.52s (3m 4.5s, 20 µs, 2 minutes)', '1886491992', '1416011038'],
  ['2026-01-02T10:11:12.345Z and 9:05:01,5 but 123:45:56', '-1165168839', '405519335'],
  ['at 0x7ffde4a1b2c0, java.lang.Object@1b6d3586', '1720933756', '1890212900'],
  ['pid 412, (node:77) "duration_ms": 12.5, elapsed=3s, rapid 5', '424604622', '-288292990'],
  ['http://localhost:3000, 127.0.0.1:8080 and [::1]:80', '-1289599646', '-842821273'],
  ['/tmp/build-x7/a.c ✓ 日本', '-503324721', '-574834979'],
  ['line at 10:00:00\n'.repeat(1000), '-777750587', '455556703'],
  ['source text\n'.repeat(2000), '-120631155', '133091502'],
])('hashes text %# as the first release did', (text, asResult, asCall) => {
  expect(resultFingerprint(text)).toBe(asResult);
  expect(callFingerprint('bash', [{ key: 'command', text }])).toBe(asCall);
});

test.each([
  ['FAIL\n<shellId: N completed with exit code 1>', true],
  ['Process running with session ID N', true],
  ['Output: (empty)\nProcess Group PGID: N', true],
  ['{"terminal_id":"N","output":""}', true],
  ['FAIL\n<shellId: 0 completed with exit code N>', false],
  ['processed order_id: N', false],
])('two results %j with another N are the same: %s', (text, isSame) => {
  const [first, second] = ['9', '10'].map((count) => resultFingerprint(text.replace('N', count)));
  expect(first === second).toBe(isSame);
});
