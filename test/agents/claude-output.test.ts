import { expect, test, vi } from 'vitest';
import { claude, runProxy, type Scenario, testWorkspace, totalUsage } from '../rig/index.js';

const LADDER = ['--steer', '--models', 'haiku,opus'];
const PLAIN = ['claude', '-p', 'Fix the failing test.'];
const STREAM = ['--output-format', 'stream-json', '--verbose'];
const DUPLEX = ['claude', '-p', '--input-format', 'stream-json', ...STREAM];
const ONE_CALL = { replies: [{ shell: 'true' }, { text: 'Done 日😀.' }] };
const LATE_TURN = {
  replies: [
    { tools: [{ name: 'Agent', args: { description: 'Look', prompt: 'SUBTASK' } }] },
    { text: 'Started.' },
    { shell: 'touch after' },
    { text: 'Done.' },
  ],
};

const parse = (stdout: string) => stdout.match(/.+\n/g)?.map((line) => JSON.parse(line)) ?? [];
const kinds = (lines: { type: string; subtype?: string }[]) => lines.map(({ type, subtype }) => subtype ?? type);
const jsonLines = (...lines: object[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');
const prompt = (content: string) => ({ type: 'user', message: { role: 'user', content } });

async function withAndWithout(command: string[], scenario: () => Scenario, input?: string) {
  const workspace = await testWorkspace(claude);
  const bare = await workspace.run(command, { scenario: scenario(), input: input ?? '' });
  const steered = await runProxy(workspace, ['--steer'], command, { scenario: scenario(), input: input ?? '' });
  expect(steered.exitCode, steered.stderr).toBe(bare.exitCode);
  expect(steered.requests).toHaveLength(bare.requests.length);
  expect(steered.summary.tokens).toMatchObject(totalUsage(steered.requests));
  return { bare, steered };
}

/** The sub-agent answers only after the main conversation has finished its first turn. */
function lateTurn(): Scenario {
  let release = () => {};
  const until = new Promise<void>((resolve) => {
    release = resolve;
  });
  return {
    ...LATE_TURN,
    byPrompt: { SUBTASK: [{ shell: 'true', until }, { text: 'Looked.' }] },
    respond: ({ text }) => void (text.includes('Async agent launched') && release()),
  };
}

test.each([
  ['an answer', [], () => ONE_CALL],
  ['a turn limit', ['--max-turns', '1'], () => ONE_CALL],
  ['a spent budget', ['--max-budget-usd', '0.0010'], () => ONE_CALL],
  ['an API error', ['--model', 'haiku'], () => ({ replies: [{ error: { status: 403, message: 'no' }, repeat: 99 }] })],
  [
    'a structured answer',
    ['--json-schema', '{"type":"object"}'],
    () => ({ replies: [{ tools: [{ name: 'StructuredOutput', args: { a: 1 } }] }] }),
  ],
  ['a turn that a background sub-agent starts', [], lateTurn],
])('text is the same byte for byte for %s', async (_, flags, scenario) => {
  const { bare, steered } = await withAndWithout([...PLAIN, ...flags], scenario);
  expect(bare.stdout).not.toBe('');
  expect(steered.stdout).toBe(bare.stdout);
});

test('the JSON format is one result, with the answers before it', async () => {
  const { bare, steered } = await withAndWithout([...PLAIN, '--output-format', 'json'], lateTurn);
  const { result, earlier_results } = JSON.parse(bare.stdout);
  expect(JSON.parse(steered.stdout)).toMatchObject({ type: 'result', result, earlier_results });
});

test('the verbose JSON format is one array', async () => {
  const { bare, steered } = await withAndWithout([...PLAIN, '--output-format', 'json', '--verbose'], () => ONE_CALL);
  expect(kinds(JSON.parse(steered.stdout))).toEqual(kinds(JSON.parse(bare.stdout)));
});

test('a stream has the same lines', async () => {
  const command = [...PLAIN, ...STREAM, '--include-partial-messages', '--include-hook-events'];
  const { bare, steered } = await withAndWithout(command, () => ONE_CALL);
  expect(kinds(parse(steered.stdout)).sort()).toEqual(kinds(parse(bare.stdout)).sort());
});

test('a nudge and a switch leave no line in the stream', async () => {
  const input = jsonLines(prompt('Fix it.'));
  const command = [...DUPLEX, '--replay-user-messages'];
  const flags = ['--steer', '--models', 'haiku,opus@high'];
  const run = await runProxy(await testWorkspace(claude), flags, command, { scenario: 'small-is-stuck', input });
  const calls = Array(run.steps.length - 1).fill(['assistant', 'user']);
  expect(run.steps.at(-1)).toMatchObject({ size: 'large', effort: 'high' });
  expect(kinds(parse(run.stdout))).toEqual(['init', 'user', ...calls.flat(), 'assistant', 'success']);
});

test('a piped prompt joins the one on the command line', async () => {
  const { bare, steered } = await withAndWithout(PLAIN, () => ONE_CALL, 'PIPED é\n');
  for (const run of [bare, steered]) expect(run.steps[0]?.prompt).toContain('Fix the failing test.\nPIPED é\n');
});

test('a stdin that stays open and silent does not hold the run', async () => {
  const workspace = await testWorkspace(claude);
  const run = await workspace.start(['aac', 'proxy', '--steer', '--', ...PLAIN], { scenario: ONE_CALL }).result;
  expect(run.stdout).toBe('Done 日😀.\n');
});

test("the user's hooks and permissions hold, and their settings stay as they were", async () => {
  const workspace = await testWorkspace(claude);
  const hooks = { PostToolBatch: [{ hooks: [{ type: 'command', command: 'echo ran >> hook.log' }] }] };
  const settings = JSON.stringify({ permissions: { defaultMode: 'manual', allow: ['Bash(node test.js)'] }, hooks });
  workspace.write('~/.claude/settings.json', settings);
  const run = await runProxy(workspace, LADDER, PLAIN, { scenario: 'small-is-stuck' });
  expect(run.steps.at(-1)?.size).toBe('large');
  expect(workspace.read('sum.js')).toContain('a - b');
  expect(workspace.read('hook.log')).toBe('ran\n'.repeat(run.steps.length - 1));
  expect(workspace.read('~/.claude/settings.json')).toBe(settings);
});

test("a host's own hooks, permission prompts and turns work beside aac's", async () => {
  const workspace = await testWorkspace(claude);
  workspace.write('~/.claude/settings.json', { permissions: { defaultMode: 'manual' } });
  const scenario = { replies: [{ shell: 'touch a' }, { text: 'One.' }, { shell: 'touch b' }, { text: 'Two.' }] };
  const command = ['aac', 'proxy', ...LADDER, '--', ...DUPLEX, '--permission-prompt-tool', 'stdio'];
  const { child, soFar, result } = workspace.start(command, { scenario });
  const awaitLine = (kind: string, find: (line: { type: string; request?: { subtype: string } }) => boolean) =>
    vi.waitFor(() => parse(soFar().stdout).find(find) ?? expect.fail(`no ${kind} yet`), { timeout: 60_000 });
  const answer = async (subtype: string, response: object) => {
    const { request_id } = await awaitLine(subtype, ({ request }) => request?.subtype === subtype);
    child.stdin.write(jsonLines({ type: 'control_response', response: { subtype: 'success', request_id, response } }));
  };

  const initialize = { subtype: 'initialize', hooks: { PostToolBatch: [{ hookCallbackIds: ['mine'] }] } };
  child.stdin.write(jsonLines({ type: 'control_request', request_id: '1', request: initialize }, prompt('First.')));
  await answer('can_use_tool', { behavior: 'allow' });
  await answer('hook_callback', { hookSpecificOutput: { hookEventName: 'PostToolBatch', additionalContext: 'MINE' } });
  await awaitLine('result', ({ type }) => type === 'result');
  child.stdin.end(jsonLines(prompt('Second.')));

  const run = await result;
  const lines = parse(run.stdout);
  expect(run.exitCode, run.stderr).toBe(0);
  expect(run.steps[1]?.text).toContain('MINE');
  expect(lines.flatMap(({ response }) => response?.request_id ?? [])).toEqual(['1']);
  expect(new Set(lines.flatMap(({ request }) => request?.callback_id ?? []))).toEqual(new Set(['mine']));
  expect(lines.flatMap(({ result }) => result ?? [])).toEqual(['One.', 'Two.']);
  // Nobody was left to allow the second call.
  expect((await workspace.run('ls a b')).stdout).toBe('a\n');
});

test('a turn that a background command starts after the answer still runs its tools', async () => {
  const workspace = await testWorkspace(claude);
  const command = 'until [ -e go ]; do sleep 0.05; done';
  const start = { tools: [{ name: 'Bash', args: { command, run_in_background: true } }] };
  const scenario = { replies: [start, { text: 'Started.' }, { shell: 'touch after' }, { text: 'Done.' }] };
  const { soFar, result } = workspace.start(['aac', 'proxy', '--steer', '--', ...PLAIN], { scenario, input: '' });
  await vi.waitFor(() => expect(soFar().stdout).toBe('Started.\n'), { timeout: 60_000 });
  workspace.write('go', '');
  expect((await result).stdout).toBe('Started.\n\nDone.\n');
  expect(workspace.read('after')).toBe('');
});
