import { hash } from 'node:crypto';
import { userInfo } from 'node:os';
import { unlessGone } from '../../system/process-table.js';
import { redact } from '../../system/redaction/redact.js';
import { KINDS } from '../kinds.js';
import type { Attempt, TaskState } from '../state.js';
import type { Consent, Task } from '../task.js';
import { readableDiff, treeOf } from '../workspaces/changes.js';
import type { Approval, StageRecord } from './stage-record.js';

const DIGEST_LENGTH = 16;

/** What a person is asked about. */
export interface Subject {
  shown: string;
  /** Git's name for the files, since a diff only names a binary one. */
  files: string;
  turn: number;
}

/** The request for exactly this subject. A new one is added to the record, which the caller must save. */
export function requestApproval(record: StageRecord, { shown, files, turn }: Subject): Approval {
  const digest = hash('sha256', `${files}\n${shown}`).slice(0, DIGEST_LENGTH);
  const last = record.approvals.at(-1);
  record.shown = redact(shown);
  if (last?.digest === digest && last.turn === turn) return last;
  const approval = { digest, turn, asked_at: Date.now() };
  record.approvals.push(approval);
  return approval;
}

export function pendingApproval({ approvals }: Pick<StageRecord, 'approvals'>): Approval | undefined {
  const last = approvals.at(-1);
  return last?.decision === undefined ? last : undefined;
}

export function decide(approval: Approval, decision: Consent): void {
  // An account may have no name, as in a container.
  Object.assign(approval, decision, { decided_at: Date.now(), by: unlessGone(() => userInfo().username) });
}

export function approvalText({ decision, by, reason, digest }: Approval): string {
  return redact(`${decision ?? 'waiting'}${by ? ` by ${by}` : ''} (digest ${digest})${reason ? `: ${reason}` : ''}`);
}

export async function subjectOf({ site, state }: Task, winner: Attempt): Promise<Subject> {
  const { commit = site.base.commit, answer = '', number } = winner;
  const diff = KINDS[state.spec.kind].changesFiles ? await readableDiff(site.git, site.base.commit, commit) : '';
  const shown = [answer.trim(), diff.trimEnd()].filter(Boolean).join('\n\n');
  return { shown, files: await treeOf(site.git, commit), turn: number };
}

/** Makes a rejection the verdict on the work that passed, so that the ladder sends it back for repair. */
export function applyRejection({ attempts }: TaskState, { approvals }: StageRecord): void {
  const last = approvals.at(-1);
  if (last?.decision !== 'rejected' || attempts[last.turn - 1]?.verdict !== 'PASS') return;
  // Another candidate that passed has not heard the reason either.
  for (const attempt of attempts.filter(({ verdict }) => verdict === 'PASS')) {
    attempt.evidence.push({ verifier: 'approval', verdict: 'FAIL', detail: approvalText(last) });
    Object.assign(attempt, { verdict: 'FAIL', proof: undefined, reply: last.reason });
  }
}
