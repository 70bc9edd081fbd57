import type { Evidence, Verdict } from '../../store/task-records/records.js';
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

export interface Candidate {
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
