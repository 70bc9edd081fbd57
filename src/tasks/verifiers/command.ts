import { posix } from 'node:path';
import type { Evidence } from '../../store/task-records/records.js';
import { redact } from '../../system/redaction/redact.js';
import { runShell, type ShellOptions, type ShellResult } from '../../system/shell-command.js';
import { fileArguments } from '../../system/shell-words.js';
import { plainText } from '../../system/text/plain-text.js';
import { formatDuration, plural } from '../../system/text/units.js';
import { runTests } from '../test-results/run-tests.js';
import { failedOf, type TestResult } from '../test-results/test-result.js';
import { refuseOutsideImports } from '../workspaces/outside-imports.js';
import { inUsersTerms } from '../workspaces/relocate.js';
import type { Place, Site } from '../workspaces/site.js';
import { type CheckRun, type Checks, decisive, mayStayRed, type ProposedChange, verdictOf } from './checks.js';
import { failingText, failuresOf } from './test-policy.js';

const KEPT_OUTPUT = 4000;
/** Linux refuses to start a program with a longer variable. */
const MAX_VARIABLE = 100_000;
const EXIT_CANNOT_RUN = [126, 127];
const EXIT_KILLED = 137;
/** Launchers that exit with a plain 1 or 2 when there is nothing to launch. */
const NOTHING_TO_RUN =
  /^npm (ERR!|error) (Missing script|code ENOENT)|ERR_PNPM_NO_(SCRIPT|IMPORTER)|^error Command ".*" not found|^make: \*\*\* No (rule to make target '[^']*'\. |targets specified)|^\S*python[\d.]*: (No module named|can't open file)|^sh: \d+: (cannot open|Syntax error)|^\/bin\/sh: \d+: Syntax error/m;

type Subject = Pick<ProposedChange, 'commit' | 'changes' | 'answer'>;

/** Where and how a check is run. */
export interface Bench {
  site: Site;
  checks: Checks;
  signal: AbortSignal;
  /** The tests on the untouched files, once they are known. */
  before?: readonly TestResult[];
}

/** Runs the set-up and the check's commands on a clean copy of a commit, up to the first that does not pass. */
export function runCommands(bench: Bench, subject: Subject): Promise<CheckRun> {
  const { site, checks, signal } = bench;
  const paths = subject.changes.map(({ path }) => posix.relative(`/${site.base.prefix}`, `/${path}`));
  const call = { paths, answer: subject.answer, timeoutMs: checks.timeoutMs, signal };
  return site.inspect(subject.commit, async (place) => {
    const run: CheckRun = { evidence: [], tests: [] };
    if (checks.setup !== undefined)
      run.evidence.push({ verifier: 'setup', ...(await runCommand(place, { ...call, line: checks.setup })) });
    for (const line of checks.commands) {
      if (verdictOf(run.evidence) !== 'PASS') break;
      if (subject.commit === site.base.commit) await refuseOutsideImports(site, place, line);
      let tests: TestResult[] = [];
      const found = await runCommand(place, { ...call, line }, async (expanded, options) => {
        const result = await runTests(expanded, { ...options, root: place.root });
        tests = result.tests;
        return result;
      });
      run.evidence.push(withTests(bench, { verifier: 'command', ...found }, tests));
      run.tests = run.tests.concat(tests);
    }
    return run;
  });
}

/** A failure counts only when it comes twice, so that a flaky test does not climb the ladder. */
export async function verifyCommands(bench: Bench, subject: Subject): Promise<CheckRun> {
  const first = await runCommands(bench, subject);
  if (verdictOf(first.evidence) === 'PASS' || bench.signal.aborted) return first;
  const second = await runCommands(bench, subject);
  const doubt = decisive(first.evidence);
  if (doubt === undefined || verdictOf(second.evidence) !== 'PASS') return second;
  const remark: Evidence = { ...doubt, verdict: 'PASS', detail: `flaky: ${doubt.detail} once, then passed` };
  return { evidence: [...second.evidence, remark], tests: second.tests, flaky: failedOf(first.tests) };
}

/** Names the tests behind a failure, which is none when each of them may stay red. */
function withTests({ checks, before = [] }: Bench, found: Evidence, tests: readonly TestResult[]): Evidence {
  const failed = failedOf(tests);
  if (found.verdict !== 'FAIL' || failed.length === 0) return found;
  const counted = failed.filter((test) => !mayStayRed(checks, test, before));
  if (counted.length === 0) {
    const detail = `\`${found.command}\` passed but for ${plural(failed.length, 'test')} that may stay red`;
    return { ...found, verdict: 'PASS', detail };
  }
  const failures = failuresOf(counted, before);
  return { ...found, detail: `${found.detail}; ${failingText(failures, counted.length)}`, failures };
}

interface Call {
  line: string;
  paths?: readonly string[];
  answer?: string;
  timeoutMs: number;
  signal: AbortSignal;
}

export async function runCommand(
  place: Place,
  call: Call,
  run: (line: string, options: ShellOptions) => Promise<ShellResult> = runShell,
): Promise<Omit<Evidence, 'verifier'>> {
  const { line, paths = [], answer, timeoutMs, signal } = call;
  const env = { ...place.env, AAC_CHANGED_FILES: asVariable(paths.join('\n')), AAC_ANSWER: asVariable(answer) };
  const began = performance.now();
  const expanded = place.relocate(line).replaceAll('{files}', () => fileArguments(paths));
  const result = await run(expanded, { cwd: place.cwd, env, timeoutMs, signal });
  const [verdict, what] = signal.aborted ? (['INCONCLUSIVE', 'was cancelled'] as const) : readResult(result, timeoutMs);
  return {
    verdict,
    detail: redact(`\`${line}\` ${what}`),
    command: redact(line),
    exit_code: result.exitCode,
    duration_ms: Math.round(performance.now() - began),
    output: redact(plainText(inUsersTerms(result.output, place.move)))
      .trim()
      .slice(-KEPT_OUTPUT),
  };
}

function readResult({ exitCode, cutOff, output }: ShellResult, timeoutMs: number): [Evidence['verdict'], string] {
  if (cutOff) return ['INCONCLUSIVE', `did not end within ${formatDuration(timeoutMs)} (--verify-timeout)`];
  if (exitCode === 0) return ['PASS', 'passed'];
  if (exitCode === EXIT_KILLED) return ['INCONCLUSIVE', 'was killed'];
  // In a long output such a line comes from a test, not from the launcher.
  const nothingRan = EXIT_CANNOT_RUN.includes(exitCode) || (output.length < 1500 && NOTHING_TO_RUN.test(output));
  return nothingRan ? ['INCONCLUSIVE', `could not run (exit ${exitCode})`] : ['FAIL', `failed (exit ${exitCode})`];
}

function asVariable(text: string | undefined): string | undefined {
  return text !== undefined && Buffer.byteLength(text) <= MAX_VARIABLE ? text.replaceAll('\0', '') : undefined;
}
