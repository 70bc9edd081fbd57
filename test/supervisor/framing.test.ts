import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Framer } from '../../src/supervisor/streams/framing.js';
import { readNdjson } from '../../src/supervisor/streams/read-ndjson.js';
import { ndjson } from '../support/aac.js';
import { event, usage } from '../support/native.js';
import { replay } from '../support/replay.js';

const replayBytes = (text: string | Buffer, options = {}) => replay({ chunks: [Buffer.from(text)] }, options);

test('gives back every byte and every line, in any chunking and under any limit', () => {
  const byte = fc.oneof(fc.constantFrom(10, 13, 0xe6, 0x97, 0xa5), fc.integer({ min: 0, max: 255 }));
  const chunks = fc.array(fc.array(byte, { maxLength: 30 }).map((bytes) => Buffer.from(bytes)));
  const property = fc.property(chunks, fc.integer({ min: 1, max: 20 }), (pieces, limit) => {
    const [out, lines] = [[] as Buffer[], [] as (string | null)[]];
    const framer = new Framer(limit, {
      line: (text, raw) => out.push(raw) && lines.push(text),
      oversize: () => lines.push(null),
      oversizeBytes: (bytes) => out.push(bytes),
    });
    for (const piece of pieces) framer.write(piece);
    framer.end();

    const all = Buffer.concat(pieces);
    const expected = all.toString('latin1').split('\n');
    if (expected.at(-1) === '') expected.pop();
    expect(Buffer.concat(out)).toEqual(all);
    expect(lines).toEqual(
      expected.map((line) => (line.length > limit ? null : Buffer.from(line, 'latin1').toString())),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test.each([
  ['lines', undefined],
  ['lines and their bytes', () => undefined],
])('gives long %s exactly, be they ASCII, wide or not UTF-8', (_, oversizeBytes) => {
  const part = fc.constantFrom(
    ...['\n', '\r', 'é', '✓', '😀', '\ufeff', 'a'.repeat(700), '日'.repeat(400), 'b'.repeat(140_000)].map((text) =>
      Buffer.from(text),
    ),
    Buffer.of(0xff),
    Buffer.of(0xed, 0xa0, 0x80),
  );
  const property = fc.property(
    fc.array(part, { size: 'medium' }),
    fc.integer({ min: 500, max: 300_000 }),
    (parts, size) => {
      const all = Buffer.concat([...parts, Buffer.from('\n')]);
      const lines = [];
      const framer = new Framer(all.length, {
        line: (text) => lines.push(text),
        oversize: () => lines.push(null),
        oversizeBytes,
      });
      for (let at = 0; at < all.length; at += size) framer.write(all.subarray(at, at + size));
      expect(lines).toEqual(all.toString().split('\n').slice(0, -1));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('reads text that arrives a byte at a time, and a raw U+2028, exactly', async () => {
  const text = '日😀\u2028end';
  const { events } = await replay({
    chunks: [...Buffer.from(ndjson(event('goal', { text })))].map((byte) => Buffer.of(byte)),
  });
  expect(events.filter(({ type }) => type === 'goal')).toMatchObject([{ text }]);
});

test('reads a byte order mark, CRLF, blank lines and a last line with no newline like a clean file', async () => {
  const line = JSON.stringify(usage({ input: 1 }));
  const { summary } = await replayBytes(`\ufeff${line}\r\n\r\n  ${line}\r\n\n${line}`);
  expect(summary).toMatchObject({ tokens: { input: 3 }, lines: { total: 3, malformed: 0 } });
});

test('counts bad lines and goes on', async () => {
  const nested = `{"aac":1,"type":"tool","name":"x","input":${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
  const bad = ['A banner', 'null', '[1]', '{"cut":', '{"other":1}', '{"aac":1,"type":"new"}', nested, ''].join('\n');
  const { summary } = await replayBytes(
    Buffer.concat([Buffer.from(bad), Buffer.of(0xff, 0xfe, 10), Buffer.from(ndjson(usage({ input: 7 })))]),
  );
  expect(summary).toMatchObject({ bridge: 'native', tool_calls: 1, tokens: { input: 7 } });
  expect(summary.lines).toEqual({ total: 9, malformed: 5, foreign: 2, oversize: 0 });
});

test('says that it did not understand a foreign stream', async () => {
  const { summary } = await replay([{ kind: 'tick' }]);
  expect(summary).toMatchObject({
    bridge: 'unknown',
    understood: false,
    tokens: { complete: false },
    cost: { usd: null },
  });
});

test('reads a row for every line of a saved file, broken or too long', async () => {
  const bytes = Buffer.from(`\ufeff{"a":1}\r\nnull\n\n{"cut":\n{"long":"${'é'.repeat(20)}"}\n{"b":2}`);
  const values = [];
  for await (const rows of readNdjson([bytes], 40)) values.push(...rows.map(({ value }) => value));
  expect(values).toEqual([{ a: 1 }, 'malformed', 'blank', 'malformed', 'oversize', { b: 2 }]);
});
