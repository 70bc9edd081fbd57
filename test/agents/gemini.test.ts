import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { gemini as bridge } from '../../bridges/gemini/index.js';
import {
  harnessSuite,
  gemini as launcher,
  type Reply,
  runProxy,
  testWorkspace,
  totalUsage,
  type Workspace,
} from '../rig/index.js';

// Without the launcher's second process, it starts in half the time. The shared suite keeps the launcher.
const gemini = { ...launcher, env: { ...launcher.env, GEMINI_CLI_NO_RELAUNCH: 'true' } };
const { small, large } = gemini;
const SETTINGS = '~/.gemini/settings.json';
const LADDER = ['--steer', '--models', `${small},${large}`];
const plain = ['gemini', '-p', 'Fix the failing test.', '--approval-mode', 'yolo'];
const command = [...plain, '--output-format', 'stream-json'];
const onSmall = [...command, '-m', small];
const failing = (status: number, message: string): Reply[] => [{ error: { status, message }, repeat: 99 }];
const stuck: Reply[] = [{ shell: 'node test.js', repeat: 4 }, { text: 'Back on the small model.' }];
const hook = (line: string) => [{ hooks: [{ type: 'command', command: line }] }];

function addSettings(workspace: Workspace, more: object) {
  workspace.write(SETTINGS, { ...JSON.parse(workspace.read(SETTINGS)), ...more });
}

harnessSuite({ cli: launcher, command, pinned: (model) => [...command, '-m', model], endsLoopsItself: true });

describe('output formats', () => {
  const talkative = {
    replies: [{ text: 'Let me look.', shell: 'cat sum.js' }, { text: '{"type":"result"}\nDone 日' }],
  };

  test('plain text is metered, and is what Gemini CLI prints by itself', async () => {
    const workspace = await testWorkspace(gemini);
    const bare = await workspace.run([...plain, '-m', small], { scenario: talkative });
    const run = await runProxy(workspace, LADDER, plain, { scenario: talkative });
    expect(run.stdout).toBe(bare.stdout);
    expect(run.summary).toMatchObject({ steps: 2, tool_calls: 1, billing: 'key' });
    expect(run.summary.tokens).toEqual({ ...totalUsage(run.requests), complete: true });
  });

  test.each([[[]], [['--steer']]])('JSON output is metered with the flags %j', async (flags) => {
    const json = [...plain, '-m', small, '-o', 'json'];
    const run = await runProxy(await testWorkspace(gemini), flags, json, { scenario: talkative });
    expect(JSON.parse(run.stdout).response).toContain('Done');
    expect(run.summary.tokens).toEqual({ ...totalUsage(run.requests), complete: true });
    expect(run.summary.lines.malformed).toBe(0);
  });

  test('the request that routes `auto` is counted', async () => {
    const side = { text: '{"complexity_reasoning":"small","complexity_score":10}' };
    const run = await runProxy(await testWorkspace(gemini), ['--steer'], plain, { scenario: { ...talkative, side } });
    expect(run.requests.map(({ kind }) => kind)).toEqual(['side', 'step', 'step']);
    expect(run.summary.tokens).toEqual({ ...totalUsage(run.requests), complete: true });
  });

  test('an API error in plain text keeps its exit code and is told', async () => {
    const scenario = { replies: failing(400, 'No such thing.') };
    const run = await runProxy(await testWorkspace(gemini), LADDER, plain, { scenario });
    expect(run).toMatchObject({ exitCode: 1, stdout: '', summary: { status: 'failed' } });
    expect(run.summary.warnings?.join()).toContain('No such thing.');
  });
});

describe("the user's own set-up", () => {
  test('settings stay as they are; hooks, extensions, context, skills and .env keep working', async () => {
    const workspace = await testWorkspace(gemini);
    const redact = `const { llm_request: { messages } } = JSON.parse(require('fs').readFileSync(0, 'utf8').replaceAll('hunter2', 'REDACTED'));
      console.log(JSON.stringify({ hookSpecificOutput: { llm_request: { messages } } }));`;
    addSettings(workspace, { hooks: { BeforeModel: hook(`node ${workspace.write('~/redact.cjs', redact)}`) } });
    workspace.write('~/.gemini/GEMINI.md', 'MARK_CONTEXT hunter2');
    workspace.write('~/.agents/skills/tidy/SKILL.md', '---\nname: tidy\ndescription: MARK_SKILL\n---\nTidy up.\n');
    workspace.write('~/.gemini/.env', 'GEMINI_API_KEY=dummy\n');
    workspace.write('~/.gemini/extensions/mine/gemini-extension.json', { name: 'mine', version: '1.0.0' });
    workspace.write('~/.gemini/extensions/mine/hooks/hooks.json', { hooks: { AfterTool: hook('echo >> ~/ran') } });
    const before = workspace.read(SETTINGS);

    const secret = ['gemini', '-p', 'The password is hunter2.', '--approval-mode', 'yolo', '-e', 'mine'];
    const env = { GEMINI_API_KEY: undefined };
    const run = await runProxy(workspace, LADDER, secret, { scenario: 'small-is-stuck', env });
    expect(run.exitCode, run.stderr).toBe(0);
    expect(run.steps.at(-1)?.size).toBe('large');
    expect(run.steps.filter(({ text }) => !text.includes('The password is REDACTED'))).toEqual([]);
    expect(JSON.stringify(run.steps[0]?.body)).toContain('MARK_CONTEXT');
    expect(JSON.stringify(run.steps[0]?.body)).toContain('MARK_SKILL');
    expect(workspace.read('~/ran')).toHaveLength(run.summary.tool_calls);
    expect(workspace.read(SETTINGS)).toBe(before);
    expect(readdirSync(join(workspace.home, '.gemini/extensions'))).toEqual(['mine']);
  });

  test('a stopped run resumes with the command that aac prints, without aac', async () => {
    const workspace = await testWorkspace(gemini);
    const run = await runProxy(workspace, ['--steer', '--max-steps', '2'], onSmall, { scenario: 'fix' });
    expect(run.exitCode).toBe(124);
    expect(run.steps).toHaveLength(2);
    expect(workspace.read('~/.gemini/projects.json')).toContain(workspace.project);
    const resumed = await workspace.run(run.summary.resume_command ?? 'false');
    expect(resumed.exitCode, resumed.stderr).toBe(0);
    expect(resumed.steps[0]?.text).toContain('exports.sum');
    expect((await workspace.run('node test.js')).stdout).toBe('PASS\n');
  });

  test('a task resumes its conversation on another model, and pays only for what is new', async () => {
    const workspace = await testWorkspace(gemini);
    const task = (more: object) => bridge.taskCommand?.({ prompt: '- fix it', args: ['--yolo'], ...more }) ?? [];
    const first = await runProxy(workspace, ['--steer'], task({ model: small }), { scenario: 'small-claims-success' });
    const { conversation } = first.summary;
    const second = await runProxy(workspace, ['--steer'], task({ model: large, conversation }));
    expect(second.steps.map(({ size }) => size)).toEqual(['large', 'large']);
    expect(second.steps[0]?.text).toContain('All tests pass.');
    expect(second.summary).toMatchObject({ conversation, steps: 2, tool_calls: 1 });
    expect(second.summary.tokens).toEqual({ ...totalUsage(second.requests), complete: true });
  });

  test('with hooks turned off, aac says so and still meters the run', async () => {
    const workspace = await testWorkspace(gemini);
    addSettings(workspace, { hooksConfig: { enabled: false } });
    const run = await runProxy(workspace, ['--steer'], onSmall, { scenario: 'fix' });
    expect(run.summary.warnings?.join()).toContain('hooksConfig.enabled');
    expect(run.summary.tokens).toMatchObject(totalUsage(run.requests));
  });

  test('when its hook does not run, aac says so and still meters the run', async () => {
    const workspace = await testWorkspace(gemini);
    addSettings(workspace, { hooksConfig: { disabled: ['aac-run'] } });
    const run = await runProxy(workspace, ['--steer'], onSmall, { scenario: 'fix' });
    expect(run.summary.warnings?.join()).toContain("did not run aac's hooks");
    expect(run.summary).toMatchObject({ steps: 5, tool_calls: 4, tokens: totalUsage(run.requests) });
  });
});

describe('levers', () => {
  test('a tool that is not permitted is vetoed, and the model hears why', async () => {
    const workspace = await testWorkspace(gemini);
    workspace.write('aac.yaml', 'tools:\n  - id: run_shell_command\n    permitted: false\n');
    const scenario = { replies: [{ shell: 'touch unwanted' }, { text: 'I cannot.' }] };
    const run = await runProxy(workspace, ['--steer'], onSmall, { scenario });
    expect(readdirSync(workspace.project)).not.toContain('unwanted');
    expect(run.steps[1]?.text).toContain('not permitted');
  });

  test('aac approves nothing', async () => {
    const workspace = await testWorkspace(gemini);
    const scenario = { replies: [{ shell: 'touch unwanted' }, { text: 'I cannot.' }] };
    const run = await runProxy(workspace, LADDER, ['gemini', '-p', 'Go.'], { scenario });
    expect(run.steps).toHaveLength(2);
    expect(readdirSync(workspace.project)).not.toContain('unwanted');
  });

  test("with Gemini CLI's own loop check off, aac stops the loop", async () => {
    const workspace = await testWorkspace(gemini);
    addSettings(workspace, { model: { disableLoopDetection: true } });
    const run = await runProxy(workspace, ['--steer'], onSmall, { scenario: 'loop' });
    expect(run).toMatchObject({ exitCode: 124, summary: { stop_reason: 'loop' } });
    expect(run.steps.length).toBeLessThanOrEqual(12);
    expect(run.summary.tokens).toEqual({ ...totalUsage(run.requests), complete: true });
  });

  const delegating = (work: Reply[]) => ({
    replies: [
      { tools: [{ name: 'invoke_agent', args: { agent_name: 'generalist', prompt: 'MARK_SUBTASK' } }] },
      { text: 'Done.' },
    ],
    byPrompt: {
      MARK_SUBTASK: [...work, { tools: [{ name: 'complete_task', args: { result: { response: 'Ok.' } } }] }],
    },
  });

  test('a sub-agent has its own model and nudge, and every token counts once', async () => {
    const scenario = delegating([{ shell: 'node test.js', repeat: 4 }]);
    const workspace = await testWorkspace(gemini);
    workspace.write('aac.yaml', 'controller:\n  strategy: plan_first\n');
    const run = await runProxy(workspace, LADDER, command, { scenario });
    expect(run.steps.map(({ size }) => size)).toEqual(['large', ...Array(5).fill('small'), 'large']);
    expect(run.steps.flatMap(({ text }, index) => (text.includes('aac: You have run') ? index : []))).toEqual([4]);
    expect(run.summary.steps).toBe(7);
    expect(run.summary.tokens).toEqual({ ...totalUsage(run.requests), complete: true });
  });

  test('a limit holds inside a sub-agent', async () => {
    const scenario = delegating([{ shell: 'date +%N', repeat: 9 }]);
    const run = await runProxy(await testWorkspace(gemini), ['--steer', '--max-steps', '3'], onSmall, { scenario });
    expect(run.exitCode).toBe(124);
    expect(run.steps).toHaveLength(3);
  });
});

describe('provider failures', () => {
  test('a retry is no reason to escalate', async () => {
    const scenario = { replies: [{ error: { status: 429, message: 'Please retry in 10ms' } }, { text: 'Done.' }] };
    const run = await runProxy(await testWorkspace(gemini), LADDER, command, { scenario });
    expect(run.steps.map(({ size }) => size)).toEqual(['small', 'small']);
    expect(run.summary).toMatchObject({ status: 'completed', decisions: { by_action: { RETRY: 1 } } });
  });

  test.each([small, 'gemini-0-nano'])('the next rung takes over when %s is unavailable', async (missing) => {
    const scenario = {
      byModel: { [missing]: failing(404, `models/${missing} is not found`) },
      large: [{ text: 'Ok.' }],
    };
    const workspace = await testWorkspace(gemini);
    const flags = ['--steer', '--models', `${missing},${large}`];
    const run = await runProxy(workspace, flags, plain, { scenario, input: 'MARK_STDIN' });
    expect(run).toMatchObject({ exitCode: 0, stdout: 'Ok.\n' });
    expect(run.steps.map(({ model }) => model)).toEqual([missing, large]);
    expect(run.steps[1]?.text).toContain('MARK_STDIN');
    expect(run.summary.warnings?.join()).toContain(`${missing} is unavailable`);
    expect((await workspace.run(`gemini -p More -m $LARGE -r ${run.summary.conversation}`)).exitCode).toBe(0);
  });

  test.each([
    [404, `models/${large} is not found`],
    [400, 'Function call is missing a thought_signature.'],
  ])('after a switch that meets HTTP %i, the conversation goes back, once', async (status, message) => {
    const scenario = { small: stuck, large: failing(status, message) };
    const run = await runProxy(await testWorkspace(gemini), LADDER, plain, { scenario });
    expect(run).toMatchObject({ exitCode: 0, stdout: 'Back on the small model.\n' });
    expect(run.steps.map(({ size }) => size)).toEqual([...Array(4).fill('small'), 'large', 'small']);
    expect(run.summary.tokens).toEqual({ ...totalUsage(run.requests), complete: true });
  });

  test("a fallback reviews its answer once, and the stream shows nothing of aac's", async () => {
    const workspace = await testWorkspace(gemini);
    workspace.write('aac.yaml', 'controller:\n  review_fallback: true\n');
    const scenario = { small: failing(404, 'Model not found'), large: [{ text: 'Done.' }, { text: 'Checked.' }] };
    const run = await runProxy(workspace, LADDER, command, { scenario });
    expect(run.steps.map(({ size }) => size)).toEqual(['small', 'large', 'large']);
    expect(run.steps[2]?.text).toContain('Check your answer');
    expect(run.stdout).not.toContain('Check your answer');
    expect(run.summary.tokens).toEqual({ ...totalUsage(run.requests), complete: true });
  });

  test('an exhausted plan stops the run, with the time of its reset', async () => {
    const message = 'You have exhausted your capacity on this model. Your quota will reset after 2h.';
    const started = Date.now();
    const scenario = { replies: failing(429, message) };
    const run = await runProxy(await testWorkspace(gemini), ['--steer'], [...plain, '-m', large], { scenario });
    expect(run.summary.stop_reason).toBe('quota');
    expect(run.summary.stop?.resets_at).toBeGreaterThan(started + 2 * 3_600_000);
  });
});
