import type { Evidence } from '../../store/task-records/records.js';
import { KINDS } from '../kinds.js';
import type { ProofDetails } from '../proof/proof.js';
import { proveByTests } from '../proof/prove.js';
import { splitChange } from '../proof/split-change.js';
import { testFileMatcher } from '../proof/test-files.js';
import type { TaskSpec } from '../spec.js';
import { labelsOf } from '../test-results/labels.js';
import { failedOf, passedOf, ranOf } from '../test-results/test-result.js';
import type { Site } from '../workspaces/site.js';
import { type CheckRun, type ProposedChange, verdictOf } from './checks.js';
import { type Bench, runCommands, verifyCommands } from './command.js';
import { verifyDiff } from './diff-policy.js';
import { verifyFailingTest } from './failing-test.js';
import { measure } from './measure.js';
import { verifyOutput } from './output-contract.js';
import { verifyTests } from './test-policy.js';
import { verifyTrajectory } from './trajectory-policy.js';

export interface Findings {
  evidence: Evidence[];
  /** For a change to files that passed. A review is the caller's to add. */
  proof?: ProofDetails;
}

const NO_PROOF: ProofDetails = { tests: null, removed_tests: [], failing_tests: [], doubts: [] };

/** Every verifier's finding on a change. Commands cost time, so they run only when the policies pass. */
export async function verify(
  site: Site,
  { checks, kind }: Pick<TaskSpec, 'checks' | 'kind'>,
  change: ProposedChange,
  { before, signal }: { before: CheckRun; signal: AbortSignal },
): Promise<Findings> {
  const { changesFiles, needsAnswer, endsRed } = KINDS[kind];
  const evidence: Evidence[] = [];
  if (changesFiles) evidence.push(await verifyDiff(site, checks, change));
  if (needsAnswer || checks.schema) evidence.push(await verifyOutput(checks.schema, change.answer));
  if (checks.forbiddenTools.length > 0 || checks.tools)
    evidence.push(verifyTrajectory(checks.forbiddenTools, change.trajectory, checks.tools?.only));
  if (verdictOf(evidence) !== 'PASS') return { evidence };
  if (checks.commands.length === 0) return { evidence, proof: changesFiles ? NO_PROOF : undefined };

  const bench = { site, checks, signal, before: before.tests };
  if (endsRed) {
    const found = await verifyFailingTest(bench, change, before);
    return { ...found, evidence: [...evidence, ...found.evidence] };
  }
  const after = await verifyCommands(bench, change);
  evidence.push(...after.evidence);
  if (checks.measure && verdictOf(evidence) === 'PASS')
    evidence.push(await measure(bench, checks.measure, change.commit));
  if (verdictOf(evidence) !== 'PASS' || !changesFiles) return { evidence };
  const found = await weigh(bench, change, before, after);
  return { ...found, evidence: [...evidence, ...found.evidence] };
}

/** What a passing check is worth, given the one from before the change. */
async function weigh(bench: Bench, change: ProposedChange, before: CheckRun, after: CheckRun): Promise<Findings> {
  const { site, checks } = bench;
  const isTestFile = testFileMatcher([...before.tests, ...after.tests], checks.commands, site.base.prefix);
  const split = await splitChange(
    site,
    { commit: change.commit, paths: change.changes.map(({ path }) => path) },
    isTestFile,
  );
  const { failure, removed } = verifyTests({ checks, before, after, testFiles: split.testFiles });
  if (failure) return { evidence: [failure] };

  const runOn = (commit: string): Promise<CheckRun> => runCommands(bench, { ...change, commit });
  const [passed, failed] = [passedOf(after.tests), failedOf(after.tests)];
  const counts = {
    passed: passed.length,
    failed: failed.length,
    skipped: after.tests.length - ranOf(after.tests).length,
  };
  const proof = {
    ...(await proveByTests({ checks, before, after, split, runOn })),
    tests: after.tests.length > 0 ? counts : null,
    removed_tests: labelsOf(removed),
    failing_tests: labelsOf(failed),
  };
  return { evidence: [], proof };
}
