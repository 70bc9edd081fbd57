import { expect, test } from 'vitest';
import { fixture, ndjson, sandbox } from '../support/aac.js';

const replay = (file: string, box = sandbox()) => box.json(['replay', '--stop-loops', file]);

test("Codex's polls of a quiet build are no loop", async () => {
  const summary = await replay(fixture('loops/quiet-build.rollout.jsonl'));
  expect([summary.status, summary.steps, summary.decisions.by_action.NUDGE]).toEqual(['completed', 15, undefined]);
});

test('the same six reads after each compaction are nudged, and stopped after the fourth round', async () => {
  const summary = await replay(fixture('loops/compaction.transcript.jsonl'));
  expect([summary.stop_reason, summary.steps, summary.decisions.by_action.NUDGE]).toEqual(['loop', 24, 1]);
});

test("a Stop hook that gets Claude Code's same reply again and again is stopped", async () => {
  expect(await replay(fixture('loops/same-reply.transcript.jsonl'))).toMatchObject({ stop_reason: 'loop', steps: 6 });
});

test("so is one in Codex's log, which has each reply twice", async () => {
  const box = sandbox();
  const said = (role, text) => ({ type: 'response_item', payload: { type: 'message', role, content: [{ text }] } });
  const rounds = (count) => [
    { type: 'session_meta', payload: { id: 'thread', cli_version: '0.150.0' } },
    ...Array(count)
      .fill([
        { type: 'event_msg', payload: { type: 'agent_message', message: 'Done.' } },
        said('assistant', 'Done.'),
        said('user', '<hook_prompt hook_run_id="stop:0">Keep going</hook_prompt>'),
      ])
      .flat(),
  ];
  const stopOf = async (count) => (await replay(box.write('log.jsonl', ndjson(...rounds(count))), box)).stop_reason;
  expect([await stopOf(5), await stopOf(6)]).toEqual([null, 'loop']);
});

test('a run that the first release stored replays under its own rules', async () => {
  for (const name of ['quiet-build', 'compaction', 'same-reply']) {
    const { compared, differences } = await sandbox().json(['replay', fixture(`loops/${name}.0.1.0-export.ndjson`)]);
    expect([name, compared > 5, differences]).toEqual([name, true, []]);
  }
});
