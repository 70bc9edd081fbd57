import { describe, expect, test } from 'vitest';
import { ndjson, parseLines, sandbox, until } from '../support/aac.js';
import { hasTmux, inTerminal } from './tmux.js';

const ESC = '\x1b';
const count = (text: string, part: string) => text.split(part).length - 1;
const ONE_STEP = `step(1); await gate('end'); say({ type: 'message', text: 'The answer.' }); say({ type: 'end' });`;

test('with stdin and stdout as pipes there is no raw mode and no escape code', async () => {
  const input = ndjson({ aac: 1, type: 'message', text: `${ESC}[2Jhello` });
  const { stdout, stderr, exitCode } = await sandbox().proxy(['--', 'head', '-n', '1'], {
    input,
    env: { FORCE_COLOR: '1' },
  });
  expect({ stdout, exitCode }).toEqual({ stdout: input, exitCode: 0 });
  expect(stderr).toMatch(/^(aac: [^\p{Cc}]*\n)+$/u);
});

describe.skipIf(!hasTmux)('on a terminal', () => {
  test('500 steps fit in 10 rows, and the scrollback survives a resize', async () => {
    const terminal = inTerminal({
      rows: 10,
      line: 'seq -f before-%g 30; aac proxy --max-cost 1 -- $AGENT',
      agent: `for (let n = 1; n <= 500; n++) step(n); await gate('more'); step(501); await gate('end');`,
    });
    const frame = await terminal.shows(/job-500[\s\S]*500 decisions/);
    expect(frame).toMatch(/aac node agent\.mjs .* 500 steps[\s\S]*\$0\.50 of \$1\.00/);
    expect(count(terminal.history(), 'aac node')).toBe(1);

    terminal.tmux('resize-window', '-x', '60', '-y', '8');
    await terminal.shows(/^aac node agent\.mjs .* 500 steps.*\n.*job-/m);
    terminal.open('more');
    expect(count(await terminal.shows(/job-501[\s\S]*\$0\.501 of/), 'aac node')).toBe(1);
    terminal.open('end');
    await terminal.shows(/exit 0/);
    expect(terminal.history().match(/before-\d+/g)).toEqual(Array.from({ length: 30 }, (_, n) => `before-${n + 1}`));
  });

  test('a prompt with no newline shows, once, and takes its answer', async () => {
    const terminal = inTerminal({
      agent: '',
      line: `aac proxy -- sh -c 'printf "Your %s? " name; read name; echo "Hello $name"'`,
    });
    await terminal.shows(/^Your name\?/m);
    terminal.tmux('send-keys', 'Ada', 'Enter');
    await terminal.shows(/exit 0/);
    expect(terminal.history()).toMatch(/^Your name\? Ada *\nHello Ada/m);
    expect(count(terminal.history(), 'Your name')).toBe(1);
  });

  test("none of an agent's escape sequences reaches the terminal", async () => {
    const terminal = inTerminal({
      line: 'until [ -f go ]; do sleep 0.05; done; aac proxy -- $AGENT',
      agent: String.raw`
        const noisy = (word) => '\x1b[2J\x1b[3J\x1b]0;TITLE\x07\x1b]52;c;Q0xJUA==\x1b\\' + word;
        step(1, noisy('output')); console.log(noisy('text')); console.error(noisy('stderr'));
        say({ type: 'tool', name: noisy('name') }); say({ type: 'usage', model: noisy('model'), input: 1 });
        await gate('end'); say({ type: 'message', text: noisy('answer') }); say({ type: 'end', error: noisy('error') });`,
    });
    terminal.tmux('pipe-pane', `cat > '${terminal.path('raw')}'`);
    terminal.open('go');
    await terminal.shows(/job-1 +output/);
    terminal.open('end');
    await until(() => terminal.has('raw') && terminal.read('raw').includes('exit 0'));
    for (const part of [`${ESC}]`, '[2J', '[3J', 'TITLE', 'Q0xJUA']) expect(terminal.read('raw')).not.toContain(part);
    for (const word of ['text', 'stderr', 'answer']) expect(terminal.history()).toMatch(new RegExp(`^${word} *$`, 'm'));
  });

  test('all stderr and text stays above the view, and so does a prompt with what is typed at it', async () => {
    const terminal = inTerminal({
      agent: `
        for (let n = 1; n <= 300; n++) { step(n); console.error('err-' + n); console.log('out-' + n); await new Promise((r) => setTimeout(r, 2)); }
        await gate('ask'); process.stderr.write('Name? ');
        const [name] = await (await import('node:events')).once(process.stdin, 'data');
        process.stderr.write('got ' + String(name).trim()); process.exit(3);`,
    });
    await terminal.shows(/-300 *\n[\s\S]*300 decisions/);
    terminal.open('ask');
    await terminal.shows(/^Name\? *\naac node/m);
    terminal.tmux('send-keys', 'Ada');
    await terminal.shows(/^Name\? Ada\naac node/m);
    terminal.tmux('send-keys', 'Enter');
    await terminal.shows(/exit 3/);
    const history = terminal.history();
    for (const kind of ['err', 'out']) {
      const expected = Array.from({ length: 300 }, (_, n) => `${kind}-${n + 1}`);
      expect(history.match(new RegExp(`${kind}-\\d+`, 'g'))).toEqual(expected);
    }
    expect(history).toMatch(/^Name\? Ada *\ngot Ada *\n/m);
    expect(history).not.toContain('"aac":1');
  });

  test('Ctrl-C reaches the agent once, and the cursor is visible afterwards', async () => {
    const terminal = inTerminal({
      agent: `
        process.on('SIGINT', () => { appendFileSync('signals', 'x'); setTimeout(() => process.exit(130), 600); });
        step(1); await gate('never');`,
    });
    await terminal.shows(/job-1/);
    terminal.tmux('send-keys', 'C-c');
    expect(await terminal.shows(/exit 130/)).toContain('interrupted');
    expect(terminal.read('signals')).toBe('x');
    expect(terminal.tmux('display', '-p', '#{cursor_flag}')).toBe('1\n');
  });

  test.for([
    { variable: 'CI=true', hasColour: true },
    { variable: 'NO_COLOR=1', hasColour: false },
  ])('is live with $variable, and leaves the answer', async ({ variable, hasColour }) => {
    const terminal = inTerminal({ agent: ONE_STEP, line: `export ${variable}; aac proxy -- $AGENT`, columns: 60 });
    await terminal.shows(/job-1/);
    expect(terminal.screen('-e').includes(ESC)).toBe(hasColour);
    terminal.open('end');
    const screen = await terminal.shows(/exit 0/);
    expect(screen).toMatch(/✓ completed[\s\S]*\$0\.001 reported[\s\S]*75% hit[\s\S]*^The answer\.$/m);
    expect([count(screen, 'aac node'), count(screen, 'The answer.')]).toEqual([1, 1]);
  });

  test('with stdout piped, the stream goes on and the view is on stderr', async () => {
    const terminal = inTerminal({ agent: ONE_STEP, line: 'aac proxy -- $AGENT | cat > out' });
    await terminal.shows(/job-1/);
    terminal.open('end');
    await terminal.shows(/exit 0/);
    const types = parseLines(terminal.read('out')).map((event) => event.type);
    expect(types).toEqual(['usage', 'tool', 'tool_result', 'message', 'end']);
  });

  test("a redirected stderr gets the agent's bytes and the summary", async () => {
    const terminal = inTerminal({
      agent: `console.error('\\x1b[1mloud'); step(1);`,
      line: 'aac proxy -- $AGENT 2> log',
    });
    expect(await terminal.shows(/exit 0/)).not.toContain('loud');
    expect(terminal.read('log')).toContain(`${ESC}[1mloud\naac: completed`);
  });

  test.for(['aac proxy --no-view', 'aac proxy --quiet', 'export TERM=dumb; aac proxy'])(
    '%s keeps the raw stream',
    async (start) => {
      const screen = await inTerminal({ agent: 'step(1);', line: `${start} -- $AGENT` }).shows(/exit 0/);
      expect(screen).toContain('{"aac":1,"type":"usage"');
      expect(screen).not.toContain('✓');
    },
  );
});
