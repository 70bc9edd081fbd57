import { chmodSync, existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { storeBox } from '../history/import/store.js';
import { history, type Shape } from '../history/tuning/sessions.js';

function withHistory(shape: Shape) {
  const box = storeBox();
  const add = (files: Record<string, string>) =>
    box.import(Object.entries(files).map(([name, text]) => box.write(name, text)));
  add(history(shape));
  const run = (...args: string[]) => box.run(args, { env: { CLAUDE_CONFIG_DIR: box.path('claude') } });
  return { ...box, add, run };
}

test('--apply needs consent, and afterwards tune, report and doctor check it', async () => {
  const box = withHistory({ steps: 55 });
  expect((await box.run('tune', '--apply')).stderr).toContain('add --yes');
  expect(existsSync(box.path('claude/settings.json'))).toBe(false);
  const applied = JSON.parse((await box.run('tune', '--apply', '--yes', '--json')).stdout);
  expect(applied).toMatchObject({
    status: 'applied',
    harnesses: [{ harness: 'claude', settings: { compact_at: 130_000 } }],
  });

  box.add(history({ start: Date.now() }, 'later', 1));
  const outputs = await Promise.all([box.run('tune'), box.run('report', '--by', 'part'), box.run('doctor')]);
  for (const { stdout } of outputs) expect(stdout).toContain('compact_at is not taking effect');
  await box.run('tune', '--undo', '--yes');
  expect(existsSync(box.path('claude/settings.json'))).toBe(false);
});

test("--tuned passes what aac tune last proposed, beside the user's own --settings", async () => {
  const box = withHistory({ tool: 'Bash', start: Date.now() - 40 * 86_400_000 });
  const claude = box.write('bin/claude', '#!/bin/sh\necho "$CLAUDE_CODE_AUTO_COMPACT_WINDOW" "$@"\n');
  chmodSync(claude, 0o755);
  const proxy = () => box.run('proxy', '--tuned', '--', claude, '--settings={"a":1}', '-p', 'Go');
  expect(await proxy()).toMatchObject({
    stdout: ' --settings={"a":1} -p Go\n',
    stderr: expect.stringContaining('proposes nothing'),
  });
  await box.run('tune', '--since', '60d');
  expect((await proxy()).stdout).toMatch(/^163000 --settings \{"a":1,"bashOutputMaxChars": ?8000\} -p Go\n$/);
});

test('an agent whose settings aac cannot write gets a projection, and --apply leaves it alone', async () => {
  const box = storeBox();
  const reply = (step: number) => ({
    id: `reply-${step}`,
    role: 'assistant',
    modelInfo: { id: 'claude-sonnet-4-6' },
    metrics: { inputTokens: 20_000 + step * 5000, cacheReadTokens: 15_000 + step * 5000, outputTokens: 200 },
  });
  for (const session of [1, 2, 3, 4, 5]) {
    const messages = Array.from({ length: 90 }, (_, step) => ({
      ...reply(step),
      ts: Date.now() - session * 3_600_000 + step * 1000,
    }));
    box.import(box.write(`${session}.json`, JSON.stringify({ sessionId: `${session}`, updated_at: '', messages })));
  }
  const { stdout } = await box.run(['tune']);
  expect(stdout).toContain('aac cannot set this for cline.');
  expect(stdout).not.toContain('--apply');
  expect(await box.json(['tune', '--apply', '--yes'])).toMatchObject({
    status: 'unchanged',
    harnesses: [
      {
        harness: 'cline',
        by_hand: true,
        settings: { compact_at: expect.toBeOneOf([130_000, 150_000, 167_000]) },
        by_setting: [{ name: 'compact_at' }],
      },
    ],
  });
});
