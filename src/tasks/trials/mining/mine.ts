import type { Database } from '../../../store/database.js';
import { findingsOf, forgetFindings, saveFinding } from '../../../store/trial-records/findings.js';
import type { DropReason, Finding } from '../../../store/trial-records/records.js';
import { redact } from '../../../system/redaction/redact.js';
import { shortId } from '../../../system/text/summary-text.js';
import { namesText } from '../../test-results/names-text.js';
import type { Git } from '../../workspaces/git.js';
import type { Lab } from '../lab.js';
import { twinOf } from './backports.js';
import { type Candidate, candidateOf, screen } from './candidate.js';
import { unknowable } from './fairness.js';
import { type Commit, changesOf, newestCommits, subjectOf } from './history.js';
import { validate } from './validate.js';

export interface Mine {
  /** In the user's repository. */
  git: Git;
  prefix: string;
  lab: Lab;
  db: Database;
  /** A digest of all that a finding depends on, but the commit. */
  bench: string;
  commits: number;
  since?: number;
  /** Called for each commit whose tests had to be run. */
  examined(commit: Commit, finding: Finding, place: number, total: number): void;
}

/** A commit that can be set as a task. */
export interface MinedTask extends Extract<Finding, { reason?: undefined }> {
  commit: string;
  parent: string;
  goal: string;
  time: number;
  testFiles: string[];
}

export interface DroppedCommit {
  commit: string;
  subject: string;
  reason: DropReason;
  detail?: string;
}

export interface Yield {
  /** Newest first, like those that were dropped. */
  tasks: MinedTask[];
  dropped: DroppedCommit[];
}

export function isBroken({ reason }: DroppedCommit): boolean {
  return reason === 'cannot_run' || reason === 'fails_after' || reason === 'timed_out';
}

/** Finds the tasks in a repository's history. No model is asked. */
export async function mineTasks(mine: Mine): Promise<Yield> {
  const { git, lab, db, bench } = mine;
  const commits = await newestCommits(git, mine.commits, mine.prefix);
  const screened = new Map(commits.map((commit) => [commit, screen(commit, lab.isTestFile, mine.since)]));
  const promising = commits.filter((commit) => screened.get(commit) === undefined);
  const [changes, known] = [await changesOf(git, promising), findingsOf(db, bench)];
  const taken: Candidate[] = [];
  const found: Yield = { tasks: [], dropped: [] };

  const examine = async (candidate: Candidate, place: number): Promise<Finding> => {
    const twin = await twinOf(git, candidate, taken);
    if (twin) return { reason: 'backport', detail: `the same fix as ${shortId(twin.id)}` };
    const secrets = await unknowable(git, candidate);
    if (secrets.length > 0) return { reason: 'unfair', detail: redact(namesText(secrets)) };
    const earlier = known.get(candidate.id);
    if (earlier) return earlier;
    const finding = await validate(lab, candidate);
    saveFinding(db, bench, candidate.id, finding);
    mine.examined(candidate, finding, place, promising.length);
    return finding;
  };

  for (const commit of commits) {
    const changed = changes.get(commit.id);
    const candidate = changed && candidateOf(commit, changed, lab.isTestFile);
    const finding: Finding = candidate
      ? await examine(candidate, promising.indexOf(commit) + 1)
      : { reason: screened.get(commit) ?? 'no_tests' };
    if (finding.reason) found.dropped.push({ commit: commit.id, subject: redact(subjectOf(commit)), ...finding });
    else if (candidate) {
      const { id, parent, message, time, tests } = candidate;
      found.tasks.push({
        commit: id,
        parent,
        goal: message,
        time,
        testFiles: tests.map(({ path }) => path),
        ...finding,
      });
      taken.push(candidate);
    }
  }
  // Then the fault may well lie with the machine, and the user will mend it and try again.
  if (found.tasks.length === 0 && found.dropped.some(isBroken)) forgetFindings(db, bench);
  return found;
}
