import { expect, test } from 'vitest';
import { sandbox, until } from '../support/aac.js';

/** A script that stands in for a harness whose plan is used up. */
function exhaustedUntil(resetsAt: number) {
  const box = sandbox();
  const limit = { status: 'rejected', resetsAt: Math.round(resetsAt / 1000), rateLimitType: 'five_hour' };
  const line = { type: 'rate_limit_event', session_id: 'one', rate_limit_info: limit };
  const script = box.write('agent', `case "$*" in *--resume*) echo resumed;; *) echo '${JSON.stringify(line)}';; esac`);
  return box.startProxy(['--wait-for-quota', '--bridge', 'claude', '--', 'sh', script, '-p', 'Fix']);
}

test('waits for a reset that is further off than a timer can count, until it is interrupted', async () => {
  const { child, soFar, result, summaries } = exhaustedUntil(Date.now() + 2 ** 32);
  await until(() => soFar().stderr.includes('waiting until'));
  child.kill('SIGINT');
  const { exitCode, stderr } = await result;
  expect(exitCode).toBe(130);
  expect(stderr).not.toContain('TimeoutOverflowWarning');
  expect(summaries()).toMatchObject([{ stop_reason: 'quota' }]);
});

test('refuses to wait for an agent that it cannot start again', async () => {
  const { exitCode, stderr } = await sandbox().proxy(['--wait-for-quota']);
  expect(exitCode).toBe(125);
  expect(stderr).toContain('aac proxy -- COMMAND');
});
