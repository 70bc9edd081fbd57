import { spawnSync } from 'node:child_process';
import { appendFileSync, chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HARNESS_BRIDGES } from '../../bridges/index.js';
import { installTargetOf } from '../../src/setup/install/install-target.js';
import { planInstall, planUninstall } from '../../src/setup/install/plan-install.js';
import { ndjson, sandbox } from '../support/aac.js';
import { OLD_INSTALLS, restoreInstall } from './old-install.js';

const HOOK_FILES = { claude: '.claude/settings.json', codex: '.codex/hooks.json' };

describe.each(OLD_INSTALLS)('after an upgrade from %s', (release) => {
  function upgraded() {
    const box = sandbox();
    restoreInstall(release, box.root);
    chmodSync(box.home, 0o700);
    const env = { PATH: '', HOME: join(box.root, 'home'), AAC_HOME: box.home, AAC_HOOK_BUDGET_MS: '60000' };
    /** Runs the command that the old settings hold, as the harness does. */
    function hook(harness, hook_event_name, fields) {
      const { hooks } = JSON.parse(readFileSync(join(env.HOME, HOOK_FILES[harness]), 'utf8'));
      const input = JSON.stringify({ session_id: 'open', cwd: box.cwd, hook_event_name, ...fields });
      const { stdout } = spawnSync('/bin/sh', ['-c', hooks[hook_event_name][0].hooks[0].command], { input, env });
      return String(stdout);
    }
    const callOf = (tool_use_id) => ({
      tool_name: 'Bash',
      tool_use_id,
      tool_input: { command: 'npm test' },
      tool_response: 'Exit code 1',
    });
    const runOf = async (harness) => (await box.json(['status'])).runs.filter(({ bridge }) => bridge === harness);
    return { box, hook, callOf, runOf, target: installTargetOf('user', box.cwd, env) };
  }

  test.each(['claude', 'codex', 'gemini', 'opencode'])('%s lacks nothing, and can be uninstalled', async (name) => {
    const { target } = upgraded();
    const plan = await planInstall(
      target,
      HARNESS_BRIDGES.find((bridge) => bridge.name === name),
    );
    // Codex trusts a hook by its place in the file and the hash of its entry, so neither may change.
    expect([plan.error, plan.missing.filter(({ purpose }) => purpose !== 'notice')]).toEqual([undefined, []]);
    if (name === 'codex') for (const { before, after } of plan.changes) expect(after).toBe(String(before));
    const { changes } = planUninstall(target, name);
    expect(changes.length).toBeGreaterThan(0);
    for (const { after } of changes) expect(String(after)).not.toMatch(/\.cjs|\.mjs|trusted_hash/);
  });

  test('an open Claude Code session keeps its run, its spend and its loop, and stops at its cap', async () => {
    const { box, hook, callOf, runOf } = upgraded();
    const transcript_path = join(box.root, 'open.jsonl');
    const step = (id) => {
      const message = { id, model: 'm', stop_reason: 'tool_use', content: [], usage: { input_tokens: 100_000 } };
      appendFileSync(transcript_path, ndjson({ type: 'assistant', sessionId: 'open', message }));
      return hook('claude', 'PostToolBatch', { transcript_path, tool_calls: [callOf(id)] });
    };
    expect(step('new-1')).toContain('3 times with the same result');
    expect(step('new-2')).toContain('stopped at --max-cost $0.40');
    const runs = await runOf('claude');
    expect(runs).toMatchObject([{ stop_reason: 'max_cost', steps: 4, tool_calls: 4, cost: { usd: 0.4 } }]);
    expect((await box.json(['replay', runs[0].run])).differences).toEqual([]);
  });

  test('an open Codex session keeps its run and its loop', async () => {
    const { hook, callOf, runOf } = upgraded();
    hook('codex', 'PreToolUse', callOf('new-1'));
    expect(hook('codex', 'PostToolUse', callOf('new-1'))).toContain('3 times with the same result');
    expect(await runOf('codex')).toMatchObject([{ tool_calls: 3 }]);
  });
});
