import { expect, test } from 'vitest';
import { storeBox } from '../import/store.js';
import { transcript } from '../import/transcript.js';

function imported() {
  const box = storeBox();
  const [main, scout] = [
    transcript('s-1'),
    transcript('s-1', { agentId: 'scout', start: Date.parse('2026-03-10T13:00Z') }),
  ];
  const steps = [main.step({ id: 'a', input: 1000, output: 100 }), main.step({ id: 'b', input: 2000 })];
  const logs = [
    box.log('s-1.jsonl', main.prompt('Fix it'), ...steps),
    box.log('s-1/scout.jsonl', scout.step({ id: 'c', input: 4000 })),
  ];
  box.import(box.cwd);
  return { box, logs };
}

test('explains an imported run request by request, and names its logs', async () => {
  const { box, logs } = imported();
  const explained = await box.json(['explain', 'last']);
  expect(explained.logs).toEqual(logs);
  // Sonnet costs $3 a million tokens in, and $15 out.
  expect(explained.requests.map(({ kind, cost }) => [kind, cost.usd])).toEqual([
    ['request', 0.0045],
    ['request', 0.006],
    ['subagent', 0.012],
  ]);
  const { stdout, exitCode } = await box.run(['explain', 'last']);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/claude-sonnet-4-5 +0 +4k +0 +~\$0\.012 +sub-agent/);
  expect(stdout).toContain(`aac replay ${logs[0]}`);
});

test('finds the logs of a run that was imported before their names were kept', async () => {
  const { box, logs } = imported();
  box.db.exec('DELETE FROM log_origins');
  expect((await box.json(['explain', 'last'])).logs).toEqual(logs);
});
