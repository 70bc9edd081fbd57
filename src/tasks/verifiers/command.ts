import { posix } from 'node:path';
import { join as quoteForShell } from 'shlex';
import type { Evidence } from '../../store/task-records/records.js';
import { redact } from '../../system/redaction/redact.js';
import { runShell, type ShellResult } from '../../system/shell-command.js';
import { plainText } from '../../system/text/plain-text.js';
import { formatDuration } from '../../system/text/units.js';
import { refuseOutsideImports } from '../workspaces/outside-imports.js';
import { inUsersTerms } from '../workspaces/relocate.js';
import type { Place, Site } from '../workspaces/site.js';
import { type Candidate, type Checks, decisive, verdictOf } from './checks.js';

const KEPT_OUTPUT = 4000;
/** Linux refuses to start a program with a longer variable. */
const MAX_VARIABLE = 100_000;
const EXIT_CANNOT_RUN = [126, 127];
const EXIT_KILLED = 137;
/** Launchers that exit with a plain 1 or 2 when there is nothing to launch. */
const NOTHING_TO_RUN =
  /^npm (ERR!|error) (Missing script|code ENOENT)|ERR_PNPM_NO_(SCRIPT|IMPORTER)|^error Command ".*" not found|^make: \*\*\* No (rule to make target '[^']*'\. |targets specified)|^\S*python[\d.]*: (No module named|can't open file)|^sh: \d+: (cannot open|Syntax error)|^\/bin\/sh: \d+: Syntax error/m;

type Subject = Pick<Candidate, 'commit' | 'changes' | 'answer'>;

/** Runs the set-up and the check's commands on a clean copy of a commit, up to the first that does not pass. */
export function runCommands(site: Site, checks: Checks, subject: Subject, signal: AbortSignal): Promise<Evidence[]> {
  return site.inspect(subject.commit, async (place) => {
    const paths = subject.changes.map(({ path }) => posix.relative(`/${site.base.prefix}`, `/${path}`));
    const evidence: Evidence[] = [];
    const isUntouched = subject.commit === site.base.commit;
    const steps = checks.commands.map((line) => ['command', line] as const);
    for (const [verifier, line] of checks.setup === undefined ? steps : [['setup', checks.setup] as const, ...steps]) {
      if (isUntouched && verifier === 'command') await refuseOutsideImports(site, place, line);
      const call = { line, paths, answer: subject.answer, timeoutMs: checks.timeoutMs, signal };
      evidence.push({ verifier, ...(await runCommand(place, call)) });
      if (verdictOf(evidence) !== 'PASS') break;
    }
    return evidence;
  });
}

/** A failure counts only when it comes twice, so that a flaky test does not climb the ladder. */
export async function verifyCommands(
  site: Site,
  checks: Checks,
  subject: Subject,
  signal: AbortSignal,
): Promise<Evidence[]> {
  const first = await runCommands(site, checks, subject, signal);
  if (verdictOf(first) === 'PASS' || signal.aborted) return first;
  const second = await runCommands(site, checks, subject, signal);
  const doubt = decisive(first);
  if (doubt === undefined || verdictOf(second) !== 'PASS') return second;
  return [...second, { ...doubt, verdict: 'PASS', detail: `flaky: ${doubt.detail} once, then passed` }];
}

interface Call {
  line: string;
  paths?: readonly string[];
  answer?: string;
  timeoutMs: number;
  signal: AbortSignal;
}

export async function runCommand(place: Place, call: Call): Promise<Omit<Evidence, 'verifier'>> {
  const { line, paths = [], answer, timeoutMs, signal } = call;
  // The `./` keeps a file name that starts with a dash from being read as an option.
  const files = quoteForShell(paths.map((path) => (path.startsWith('-') ? `./${path}` : path)));
  const env = { ...place.env, AAC_CHANGED_FILES: asVariable(paths.join('\n')), AAC_ANSWER: asVariable(answer) };
  const began = performance.now();
  const expanded = place.relocate(line).replaceAll('{files}', () => files);
  const result = await runShell(expanded, { cwd: place.cwd, env, timeoutMs, signal });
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
