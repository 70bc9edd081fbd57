import { describe, expect, test } from 'vitest';
import { openEditor } from '../bridges/acp/editor.js';
import { gemini, opencode, readScenario, testWorkspace, totalUsage } from '../rig/index.js';

const PROMPT = 'Fix the failing test.';
const NUDGE = /\baac\b.*(node test\.js|repeat)/i;
const COMMANDS = { opencode: ['opencode', 'acp'], gemini: ['gemini', '--acp'] };
const BROKEN_POLICIES = {
  throws: "export default { name: 'throws', decide() { throw new Error('broken'); } };",
  hangs: "export default { name: 'hangs', decide: () => new Promise(() => {}) };",
};
const sizes = (run) => run.steps.map(({ size }) => size);
const outline = (run) => run.requests.map(({ kind, model, effort, tools }) => ({ kind, model, effort, tools }));
const heavy = (replies) => replies.map((reply) => ({ ...reply, usage: { input: 9900, output: 100 } }));

describe.each([opencode, gemini])('$name', (cli) => {
  const command = COMMANDS[cli.name];
  const onSmall = cli === gemini ? [...command, '-m', cli.small] : command;
  const ladder = ['--steer', '--models', `${cli.small},${cli.large}`];

  async function oneTurn(flags, agent, scenario, ending = 'close') {
    const workspace = await testWorkspace(cli);
    const editor = await openEditor(workspace, typeof flags === 'function' ? flags(workspace) : flags, agent, {
      scenario,
    });
    const { stopReason } = await (await editor.newSession())(PROMPT);
    const run = await editor[ending]();
    // One response for each of the editor's three requests, and none for aac's own.
    expect(run.responses.map(({ id }) => id)).toEqual([0, 1, 2]);
    return { ...run, stopReason, isFixed: workspace.read('sum.js').includes('a + b') };
  }

  let bareRun: ReturnType<typeof oneTurn>;
  const withoutAac = () => {
    bareRun ??= oneTurn(null, onSmall, 'fix');
    return bareRun;
  };

  test('observing counts what the agent reports, and says when that is not all', async () => {
    const run = await oneTurn([], onSmall, 'fix');
    expect(run, run.stderr).toMatchObject({ exitCode: 0, stopReason: 'end_turn', isFixed: true });
    expect(run.summary).toMatchObject({ bridge: 'acp', status: 'completed', steps: 5, tool_calls: 4 });
    const reported = cli === gemini ? run.requests : run.steps.slice(-1);
    expect(run.summary.tokens).toEqual({ ...totalUsage(reported), complete: cli === gemini });
  });

  test('a stuck small model is nudged, then the large one takes over and fixes the test', async () => {
    const run = await oneTurn(ladder, command, 'small-is-stuck');
    const takeover = sizes(run).indexOf('large');
    expect(run, run.stderr).toMatchObject({ exitCode: 0, stopReason: 'end_turn', isFixed: true });
    expect(takeover).toBeGreaterThan(0);
    expect(takeover).toBeLessThan(10);
    expect(run.steps.slice(0, takeover).some(({ text }) => NUDGE.test(text))).toBe(true);
    expect(sizes(run).slice(takeover)).toEqual(['large', 'large', 'large']);
    expect(run.steps.every(({ prompt }) => prompt.includes(PROMPT))).toBe(true);
    expect(run.steps[takeover].text.match(/-1 !== 5/g)?.length).toBeGreaterThanOrEqual(4);
    expect(run.summary.decisions.applied).toBeGreaterThanOrEqual(2);
  });

  test('a healthy run stays on the small model and makes the same requests as without aac', async () => {
    const run = await oneTurn(ladder, command, 'fix');
    expect(run, run.stderr).toMatchObject({ exitCode: 0, stopReason: 'end_turn', isFixed: true });
    expect(sizes(run)).toEqual(Array(5).fill('small'));
    expect(outline(run)).toEqual(outline(await withoutAac()));
  });

  test('an endless loop with no ladder is stopped within 12 requests', async () => {
    const run = await oneTurn(['--steer'], onSmall, 'loop');
    expect(run.steps.length).toBeLessThanOrEqual(12);
    // Gemini CLI has a loop check of its own, which may come first.
    if (cli === gemini && run.stopReason === 'max_turn_requests') return;
    expect(run, run.stderr).toMatchObject({ exitCode: 124, stopReason: 'cancelled' });
    expect(run.summary).toMatchObject({ status: 'stopped', stop_reason: 'loop' });
  });

  test('a token cap that one turn has reached keeps the next from making a request', async () => {
    const scenario = { replies: heavy([{ text: 'One.' }, { text: 'Two.' }, { text: 'Three.' }]) };
    const flags = ['--steer', '--max-tokens', '15000'];
    const editor = await openEditor(await testWorkspace(cli), flags, onSmall, { scenario });
    const prompt = await editor.newSession();
    await prompt('One?');
    await prompt('Two?');
    // The connection may be closed before this is answered.
    await Promise.allSettled([prompt('Three?')]);
    const run = await editor.exited();
    expect(run.exitCode, run.stderr).toBe(124);
    expect(run.steps).toHaveLength(2);
    expect(run.summary).toMatchObject({ stop_reason: 'max_tokens' });
  });

  test.runIf(cli === gemini)('a token cap stops a turn before one more request', async () => {
    const scenario = { replies: heavy(readScenario('fix').replies) };
    const run = await oneTurn(['--steer', '--max-tokens', '15000'], onSmall, scenario, 'exited');
    expect(run, run.stderr).toMatchObject({ exitCode: 124, stopReason: 'cancelled' });
    expect(run.steps).toHaveLength(2);
  });

  test.each(Object.entries(BROKEN_POLICIES))('a policy that %s changes nothing for the agent', async (_, source) => {
    const flags = (workspace) => ['--steer', '--policy', workspace.write('~/policy.mjs', source)];
    const run = await oneTurn(flags, onSmall, 'fix');
    expect(run, run.stderr).toMatchObject({ exitCode: 0, stopReason: 'end_turn', isFixed: true });
    expect(outline(run)).toEqual(outline(await withoutAac()));
  });

  test('falls back when the provider lacks the first model', async () => {
    const missing = { error: { status: 404, message: 'The model does not exist' }, repeat: 9 };
    const run = await oneTurn(ladder, command, { small: [missing], replies: readScenario('fix').replies });
    expect(run, run.stderr).toMatchObject({ exitCode: 0, stopReason: 'end_turn', isFixed: true });
    // Gemini CLI falls back by itself, to a model of its own choice, and never reports the failure.
    expect(sizes(run)).toEqual(['small', ...Array(5).fill(cli === gemini ? undefined : 'large')]);
    expect(run.steps.at(-1).text).toContain(PROMPT);
  });
});

test('escalates one of two sessions that work at once, and leaves the other alone', async () => {
  const respond = ({ kind, size, prompt }) =>
    kind === 'step' && prompt.includes('Stuck task')
      ? size === 'large'
        ? { text: 'Done.' }
        : { shell: 'node test.js' }
      : undefined;
  const scenario = { respond, replies: [{ shell: 'cat sum.js' }, { shell: 'ls' }, { text: 'Read.' }] };
  const flags = ['--steer', '--models', 'mock/cheap,mock/strong'];
  const editor = await openEditor(await testWorkspace(opencode), flags, COMMANDS.opencode, { scenario });
  const [stuck, healthy] = [await editor.newSession(), await editor.newSession()];
  const results = await Promise.all([stuck('Stuck task'), healthy('Healthy task')]);
  const run = await editor.close();
  const of = (task) => sizes({ steps: run.steps.filter(({ prompt }) => prompt.includes(task)) });
  expect(results.map(({ stopReason }) => stopReason)).toEqual(['end_turn', 'end_turn']);
  expect(of('Stuck task').at(-1)).toBe('large');
  expect(of('Healthy task')).toEqual(['small', 'small', 'small']);
});
