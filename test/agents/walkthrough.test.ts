import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { read } from '../docs/pages.js';
import { longSession } from '../history/tuning/sessions.js';
import { claude, testWorkspace } from '../rig/index.js';
import { ndjson } from '../support/aac.js';

const DAY_MS = 86_400_000;
const testOf = (name: string, check: string) =>
  `require('node:test')('${name}', () => require('node:assert').ok(require('./${name}.js').${check}));`;
const adds = (name: string, code: string, check: string, text: string) => [
  { shell: `echo "exports.${name} = ${code};" > ${name}.js; echo "${testOf(name, check)}" > ${name}.test.js` },
  { text },
];
const SCENARIO = {
  byPrompt: {
    'Add a function that doubles': adds('double', '(n) => 2 * n', 'double(2) === 4', 'I added double and a test.'),
    'Add a function that halves': adds('half', '(n) => n / 2', 'half(4) === 2', 'I added half. It does not round.'),
  },
  small: [{ shell: 'sed -i "s/a - b/a + b/" sum.js' }, { text: 'sum subtracted its arguments. It now adds them.' }],
};

/** Figures, IDs and paths differ from run to run, and so does the space that they take. */
const shapeOf = (text: string) =>
  text
    .replace(/\/\S*\/home\//g, '~/')
    .replace(/\b(?=[a-f]*\d)[\da-f]{8,}\b|\b[a-f]{8}\b|[\d.,]*\d(ms|[smhk]\b|m\d+s|h\d+m)?|█+/g, '#')
    .replace(/# (run|step|task|decision|session)s\b/g, '# $1')
    .replace(/\s+/g, ' ')
    .trim();

test('the commands of the walkthrough print what it shows, with the real Claude Code', async () => {
  const workspace = await testWorkspace(claude);
  for (const [n, steps] of [25, 70, 30, 90, 45, 60, 80, 20].entries()) {
    const shape = { start: Date.now() - n * 3 * DAY_MS - 600_000, steps, result: 3000, tool: n % 3 ? 'Read' : 'Bash' };
    workspace.write(`~/.claude/projects/shop/${n}.jsonl`, ndjson(...longSession(`past-${n}`, shape)));
  }
  workspace.write('package.json', { scripts: { test: 'node --test' } });
  workspace.write('sum.test.js', testOf('sum', 'sum(2, 3) === 5'));
  await workspace.run('rm test.js && git add -A && git commit -qm "Add a test"', { scenario: SCENARIO });
  // It is about noon there, so that today has a session.
  const offset = new Date().getUTCHours() - 12;
  const env = { TZ: `Etc/GMT${offset < 0 ? '' : '+'}${offset}` };

  let printed = '';
  const blocks = read('docs/guides/walkthrough.md').matchAll(/^```(sh|text)\n(.*?)^```/gms);
  for (const [, kind, body] of blocks) {
    if (kind === 'text') {
      for (const part of body.split('…\n')) expect.soft(shapeOf(printed)).toContain(shapeOf(part));
    } else if (!body.startsWith('npm install')) {
      const batch = /aac\/(\w+)-/.exec(printed)?.[1];
      const script = workspace.write(
        '~/step.sh',
        `set -e; stty cols 80\n${body.replace(/(?<=aac\/)\w+(?=-)/g, batch)}`,
      );
      const running = workspace.start(['script', '-qec', `sh ${script}`, '/dev/null'], { env });
      running.child.stdout.on('data', (text) => /\[y\/N\]/i.test(text) && running.child.stdin.write('y\n'));
      const { stdout, exitCode } = await running.result;
      printed = stripVTControlCharacters(stdout);
      if (process.env.SHOW_OUTPUT) console.log(`$ ${body}${printed}`);
      expect(exitCode, `${body}${printed}`).toBe(0);
    }
  }
  expect((await workspace.run('npm test')).stdout).toContain('# pass 3');
});
