import type { Evidence, TaskRecord } from '../../store/task-records/records.js';
import type { Site } from '../workspaces/site.js';
import { type Candidate, type Checks, verdictOf } from './checks.js';
import { verifyCommands } from './command.js';
import { verifyDiff } from './diff-policy.js';
import { verifyOutput } from './output-contract.js';
import { verifyTrajectory } from './trajectory-policy.js';

/** Every verifier's finding on a candidate. Commands cost time, so they run only when the policies pass. */
export async function verify(
  site: Site,
  { checks, kind }: { checks: Checks; kind: TaskRecord['kind'] },
  candidate: Candidate,
  signal: AbortSignal,
): Promise<Evidence[]> {
  const evidence: Evidence[] = [];
  if (kind === 'change') evidence.push(await verifyDiff(site, checks, candidate));
  if (kind === 'question' || checks.schema) evidence.push(await verifyOutput(checks.schema, candidate.answer));
  if (checks.forbiddenTools.length > 0) evidence.push(verifyTrajectory(checks.forbiddenTools, candidate.trajectory));
  if (verdictOf(evidence) !== 'PASS' || checks.commands.length === 0) return evidence;
  return [...evidence, ...(await verifyCommands(site, checks, candidate, signal))];
}
