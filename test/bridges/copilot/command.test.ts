import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { copilot } from '../../../bridges/copilot/index.js';
import { fixture, sandbox } from '../../support/aac.js';

const host = (line: string, cwd = '', env = {}) => ({ command: line.split(' '), cwd, env, emit() {}, warn() {} });

test("the resume command keeps the user's flags, and drops the prompt and the choice of a session", () => {
  const session = copilot.observe?.(host('copilot -p Fix --continue --allow-tool write shell -n name --model m'));
  expect(session?.resumeCommand?.('ID', 'Go')?.join(' ')).toBe(
    'copilot --allow-tool write shell --model m --resume ID -p Go',
  );
});

test("a task's rung wins over the user's model, and its prompt is never read as an option", () => {
  expect(copilot.taskCommand?.({ prompt: '- a list', model: 'm@high', args: ['--model', 'old', '--yolo'] })).toEqual([
    ...'copilot --yolo --output-format json --model m --reasoning-effort high'.split(' '),
    '--prompt=- a list',
  ]);
});

test('edits are sure to be denied only where no flag, variable, approval or hook may allow them', async () => {
  const box = sandbox();
  const ask = (flags = '', env = {}) =>
    copilot.flagsToEdit?.(host(`copilot -p Fix${flags}`, box.cwd, { COPILOT_HOME: box.home, ...env }));
  box.write('.github/hooks/aac.json', '{}');
  expect(await ask()).toEqual(['--allow-tool=write']);
  expect([await ask(' --allow-tool=write'), await ask('', { COPILOT_ALLOW_ALL: '1' })]).toEqual([undefined, undefined]);
  box.write('.github/hooks/mine.json', '{}');
  expect(await ask()).toEqual({ perhaps: ['--allow-tool=write'] });
});

test('a run whose log is not found has the steps of its stream, and is marked incomplete', async () => {
  const box = sandbox();
  const program = box.write('copilot', `#!/bin/sh\ncat "${fixture('copilot/fix.ndjson')}"`);
  chmodSync(program, 0o755);
  await box.run(['proxy', '--summary', 's.json', '--', program, '-p', 'Fix', '--output-format', 'json']);
  const summary = JSON.parse(box.read('s.json'));
  expect(summary).toMatchObject({ status: 'completed', steps: 5, tool_calls: 4, tokens: { complete: false } });
  expect(summary.gaps).toEqual([expect.stringContaining('found no log')]);
});
