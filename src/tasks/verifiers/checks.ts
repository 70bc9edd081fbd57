import type { ToolScope } from '../../controller/tool-scope.js';
import type { Evidence, ProofKind, Verdict } from '../../store/task-records/records.js';
import { pathMatcher } from '../../system/path-patterns.js';
import { passedOf, type TestResult, testKey, testLabel } from '../test-results/test-result.js';
import type { ChangedFile } from '../workspaces/changes.js';

/** All that decides a verdict. It is fixed when the task starts, so that no attempt can change it. */
export interface Checks {
  commands: string[];
  setup?: string;
  timeoutMs: number;
  protect: string[];
  allowEmpty: boolean;
  maxDiffLines?: number;
  /** A JSON Schema for the agent's answer. */
  schema?: object;
  forbiddenTools: string[];
  /** Tests that may stay red, by part of their name or file. */
  allowFailing?: string[];
  allowTestChanges?: boolean;
  require?: ProofKind[];
  /** A command that must print a number once the others have passed. */
  measure?: string;
  /** Files in which no conflict marker may be left. */
  conflicts?: string[];
  /** A stage's own rules. They are judged too, but first denied in a harness that can. */
  tools?: ToolScope;
}

/** What the check's commands came to on one commit. */
export interface CheckRun {
  evidence: Evidence[];
  /** Empty when no runner named its tests. */
  tests: TestResult[];
  /** Those that failed in a first run, and passed in this one. */
  flaky?: TestResult[];
}

export interface ToolCall {
  name: string;
  kind?: string;
  /** Its command or main argument, redacted. */
  input: string;
  paths?: string[];
  ok?: boolean;
  denied?: boolean;
}

export interface ProposedChange {
  commit: string;
  changes: readonly ChangedFile[];
  answer: string | undefined;
  trajectory: readonly ToolCall[];
}

export function verdictOf(evidence: readonly Evidence[]): Verdict {
  const has = (verdict: Verdict): boolean => evidence.some((item) => item.verdict === verdict);
  return has('FAIL') ? 'FAIL' : has('INCONCLUSIVE') ? 'INCONCLUSIVE' : 'PASS';
}

/** The finding that decided the verdict. */
export function decisive(evidence: readonly Evidence[]): Evidence | undefined {
  return evidence.findLast(({ verdict }) => verdict === verdictOf(evidence));
}

/** Whether the user lets this failing test be. One that passed `before` is never let off. */
export function mayStayRed(
  { allowFailing = [] }: Checks,
  test: TestResult,
  before: readonly TestResult[] = [],
): boolean {
  const { suite, file = '', isWhole } = test;
  if (isWhole && suite === '') return false;
  const texts = [testLabel(test), test.name.replaceAll(' > ', ' '), `${suite}/${file}`, `${file}::${test.name}`];
  const isNamed = allowFailing.some((part) => texts.some((text) => text.includes(part)) || pathMatcher([part])(file));
  if (!isNamed) return false;
  const own = before.filter((other) => (isWhole ? other.suite === suite : testKey(other) === testKey(test)));
  const failedBefore = own.some((other) => other.status === 'failed' && other.isWhole === isWhole);
  return failedBefore || passedOf(own).length === 0;
}
