import { appendFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { TranscriptReader } from '../../../bridges/gemini/steer/transcript.js';
import { GrowingFile } from '../../../bridges/kit/growing-file.js';
import type { JsonObject } from '../../../protocol/json.js';

const RECORDED = 'fixtures/gemini/json-output.transcript.jsonl';
const truth = JSON.parse(readFileSync('fixtures/gemini/json-output.truth.json', 'utf8'));

function eventsOf(records: JsonObject[], since = 0) {
  const reader = new TranscriptReader(since);
  return records.flatMap((record) => [...reader.read(record)]);
}

function resultOfShell(output: string) {
  const result = [{ functionResponse: { response: { output } } }];
  const toolCalls = [{ id: 'c', name: 'run_shell_command', status: 'success', result }];
  return eventsOf([{ id: 'r', type: 'gemini', model: 'm', tokens: {}, toolCalls }]).at(-1);
}

test('each reply is reported once, with the usage that was served and real exit codes', () => {
  const events = eventsOf(new GrowingFile(RECORDED).read());
  expect(events.filter(({ type }) => type === 'usage')).toMatchObject(truth.requests.map(({ usage }) => usage));
  expect(events.flatMap((event) => (event.type === 'tool_result' ? event.exit_code : []))).toEqual([0, 1, 0, 0]);
  expect(events.at(-1)).toEqual({ type: 'message', text: 'Fixed: sum() now adds.' });
});

test('the earlier runs of a resumed session are not reported again', () => {
  expect(eventsOf(new GrowingFile(RECORDED).read(), Date.parse('2100-01-01'))).toEqual([]);
});

test.each([
  ['Output: no\nExit Code: 3\nProcess Group PGID: 7', { ok: false, exit_code: 3, output: 'no' }],
  ['Output: Exit Code: 3\nfine\nProcess Group PGID: 7', { ok: true, exit_code: 0, output: 'Exit Code: 3\nfine' }],
  ['Output: (empty)\nSignal: 9\nBackground PIDs: 8\nProcess Group PGID: 7', { ok: false, output: '(empty)' }],
  [
    '<untrusted_context>\nOutput: no\nExit Code: 1\nProcess Group PGID: 7\n</untrusted_context>\n\n<hook_context>x</hook_context>',
    { ok: false, exit_code: 1, output: 'no' },
  ],
  ['Command moved to background (PID: 7).', { output: 'Command moved to background (PID: 7).' }],
])('reads the shell report %j', (report, expected) => {
  expect(resultOfShell(report)).toEqual({ type: 'tool_result', id: 'c', ...expected });
});

test('a line that is half written is read once it is whole', () => {
  const folder = mkdtempSync(join(tmpdir(), 'transcript-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = new GrowingFile(join(folder, 'log'));
  const seen = [...Buffer.from('{"t":"日"}\nnot json\n{"t":2}\n')].flatMap((byte) => {
    appendFileSync(join(folder, 'log'), Buffer.of(byte));
    return file.read();
  });
  expect(seen).toEqual([{ t: '日' }, { t: 2 }]);
});
