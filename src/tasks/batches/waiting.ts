import { plainLine, plainText } from '../../system/text/plain-text.js';
import { readTaskFile, storedIds } from '../saved/task-folder.js';
import { pendingApproval } from './approvals.js';
import { type Batch, isBatchOver, nameOf, type Stage } from './batch.js';
import { type Approval, readRecord, type StageRecord } from './stage-record.js';

/** A stage that waits for a person's approval. */
export interface Waiting {
  batch: Batch;
  stage: Stage;
  record: StageRecord;
  approval: Approval;
}

export function waitingIn(home: string, batch: Batch): Waiting[] {
  const mayWait = isBatchOver(batch) ? [] : batch.tasks.filter(({ approve, isCommand }) => approve || isCommand);
  return mayWait.flatMap((stage) => {
    const record = readRecord(home, batch.id, stage.id);
    const approval = pendingApproval(record);
    return approval ? { batch, stage, record, approval } : [];
  });
}

/** In all batches, the oldest request first. */
export function allWaiting(home: string): Waiting[] {
  return storedIds(home)
    .flatMap((id) => readTaskFile<Batch>(home, id, 'batch') ?? [])
    .flatMap((batch) => waitingIn(home, batch))
    .sort((a, b) => a.approval.asked_at - b.approval.asked_at);
}

/** What the person is asked about, under a line that names it. */
export function waitingText({ stage, record, approval }: Omit<Waiting, 'batch'>): string {
  return `--- ${plainLine(nameOf(stage))}, for your approval (digest ${approval.digest})\n${plainText(record.shown ?? '')}\n`;
}
