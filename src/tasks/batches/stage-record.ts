import { readTaskFile, writeTaskFile } from '../saved/task-folder.js';

/** What a stage that has passed gives to those that need it. */
export interface Handover {
  /** The stage's name, or those of several that are merged. */
  name: string;
  /** Its files, as a commit of the snapshots. */
  commit: string;
  /** The commits in the user's repository that a branch with this work has as its parents. */
  tips: string[];
  /** The checks that its files are known to pass. */
  commands: string[];
  /** Tests that no later stage may change. */
  protect: string[];
  /** What the next stage's agent is told. */
  notes: string[];
  answer?: string;
}

/** One request for a person's consent, and what became of it. */
export interface Approval {
  /** Of all that the decision is about. Anything else needs a new one. */
  digest: string;
  /** The attempt that it is about, or which start of a command. */
  turn: number;
  asked_at: number;
  decision?: 'approved' | 'rejected';
  reason?: string;
  decided_at?: number;
  /** The name of the user's account. */
  by?: string;
}

export interface StageRecord {
  /** The merged results of its needs, once it has them. */
  start?: Handover;
  handover?: Handover;
  approvals: Approval[];
  /** What the last approval is about. */
  shown?: string;
  /** How often its command has been started. */
  starts?: number;
  /** For a stage with rounds: the number to beat. Null when its first files do not pass the check. */
  baseline?: number | null;
}

/** It holds whole answers, so it lasts only as long as the batch can be resumed. */
export function readRecord(home: string, batch: string, stage: string): StageRecord {
  return readTaskFile<StageRecord>(home, batch, `stages/${stage}`) ?? { approvals: [] };
}

export function writeRecord(home: string, batch: string, stage: string, record: StageRecord): void {
  writeTaskFile(home, batch, `stages/${stage}`, record);
}
