import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, cpSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { AAC, fixture, ROOT, sandbox } from '../support/aac.js';
import { PAGES, shellLinesOf } from './pages.js';

/** These run until they are ended, or need a server, a registry or a real agent. The other suites run their like. */
const NOT_HERE =
  /^npm |^aac (serve|dashboard|team)\b|--listen|^nohup|models --update|--team\b|AAC_TEAM_URL|curl|\$\(cat |@acme|--steer.*codex|\bacp$|3f2a|--agent qwen/;
/** These need an agent that plays along, as those of test/tasks/batches do. */
const NEEDS_A_SCRIPT = /^aac approve|--answer|--workflow|--tasks/;
/** These are refused, with the reason, for a user with no terminal, no history and an agent that writes no test. */
const EXITS: [RegExp, number][] = [
  [/^aac (install|stack apply)(?!.*--dry-run)/, 125],
  [/^aac trial(?!.*--dry-run)/, 125],
  [/^aac policy promote|--require new_test/, 1],
  [/^aac (policy rollback|ladder --models)/, 125],
];
/** Each stand-in changes a file and prints what the real CLI once printed. */
const RECORDINGS = {
  claude: 'claude/fix-test.ndjson',
  cline: 'cline/fix.ndjson',
  codex: 'codex/exec-fix-test.jsonl',
  copilot: 'copilot/fix.ndjson',
  droid: 'droid/fix.ndjson',
  gemini: 'gemini/fix.ndjson',
  kilo: 'kilo/fix.ndjson',
  opencode: 'opencode/fix.ndjson',
  pi: 'pi/fix.ndjson',
  qwen: 'qwen/subagent.ndjson',
};

/** A project with the files that the manual's examples name, and one run in its ledger. */
function readersMachine() {
  const box = sandbox();
  const inHome = (path: string) => join(box.root, path);
  const program = (name: string, body: string) =>
    chmodSync(box.write(inHome(`bin/${name}`), `#!/bin/sh\n${body}`), 0o755);
  program('aac', `exec "${process.execPath}" "${AAC}" "$@"`);
  for (const [name, recording] of Object.entries(RECORDINGS)) {
    program(name, `case "$PWD" in */tasks/*) touch fixed;; esac; cat "${fixture(recording)}"`);
  }
  for (const checker of ['npm', 'make']) program(checker, 'test -f fixed');
  box.write(join(box.home, 'aac.yaml'), 'agents: {reviewer: "echo done"}');
  box.write('task.md', 'Fix the build');
  box.write('runs.csv', 'task_id,model,resolved,cost_usd\na,small,1,0.1\na,large,1,1\nb,small,0,0.1\nb,large,1,1\n');
  box.write(inHome('skills/notes/SKILL.md'), '---\nname: notes\ndescription: Write release notes\nrisk: safe\n---\n');
  box.write(inHome('.config/fish/completions/aac.fish'), '');
  for (const example of ['policy.mjs', 'bridge.mjs']) cpSync(join(ROOT, 'examples', example), box.path(example));
  cpSync(fixture('claude/fix-test.transcript.jsonl'), inHome('.claude/projects/PROJECT/SESSION.jsonl'));
  cpSync(fixture('codex/exec-resume.rollout.jsonl'), inHome('.codex/sessions/2026/12/25/rollout-1.jsonl'));
  const PATH = `${inHome('bin')}${delimiter}${box.env.PATH}`;
  const options = { cwd: box.cwd, env: { ...box.env, PATH, GITHUB_STEP_SUMMARY: inHome('summary.md') }, input: '' };
  const start = 'git init -q && git add -A && git -c user.name=dev -c user.email=dev@example.org commit -qm init';
  execFileSync('sh', ['-c', `${start} && aac proxy --quiet -- claude -p Fix --output-format stream-json`], options);
  return (line: string) => spawnSync('sh', ['-c', `rm -f fixed; ${line}`], { ...options, encoding: 'utf8' });
}

const runnable = (page: string) =>
  shellLinesOf(page).filter((line) => /\baac /.test(line) && !NOT_HERE.test(line) && !NEEDS_A_SCRIPT.test(line));

// The walkthrough runs with a real agent, in test/agents.
const pages = PAGES.filter((page) => runnable(page).length > 0 && !page.endsWith('walkthrough.md'));

test.each(pages)('the commands of %s run, in their order', (page) => {
  const run = readersMachine();
  for (const line of runnable(page)) {
    const { status, stderr } = run(line);
    expect.soft(status, `${line}\n${stderr}`).toBe(EXITS.find(([pattern]) => pattern.test(line))?.[1] ?? 0);
  }
});
