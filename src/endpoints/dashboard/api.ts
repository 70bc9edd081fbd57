// What the dashboard's routes answer. Only types, so that the page can share them.
import type { Summary } from '../../../protocol/summary.js';
import type { ExplainedDecision } from '../../history/reports/explain.js';
import type { Breakdowns, Report, ReportRow } from '../../history/reports/types.js';
import type { TuningReport } from '../../history/tuning/types.js';
import type { StoredRun } from '../../store/run-queries.js';
import type { AttemptRecord, ProofKind, TaskRecord, TaskStatus } from '../../store/task-records/records.js';

export type Cost = Summary['cost'];

/** Any route that reads the store may answer this in place of its own answer. */
export interface Unreadable {
  unreadable: string;
}

export interface Overview {
  /** By day, with a row for each day on which nothing was spent too. */
  report: Report;
  by: Record<'model' | 'project' | 'agent', ReportRow[]>;
  /** What to do first, when the store has no runs at all. */
  hint?: string;
}

export type ContextCosts = Breakdowns & Omit<TuningReport, 'since'>;

/** A run in a list. The figures of a task are those of all its attempts. */
export interface RunLine {
  run: string;
  title: string | null;
  project: string;
  agent: string;
  source: StoredRun['source'];
  status: StoredRun['status'] | TaskStatus;
  /** Of a task whose work passed. Empty means unproven. */
  proof?: ProofKind[];
  stop_reason: Summary['stop_reason'];
  started_at: number;
  duration_ms: number;
  steps: number;
  /** Null when no usage was reported. */
  tokens: { total: number; complete: boolean } | null;
  cost: Cost;
  models: string[];
}

export interface RunList {
  live: RunLine[];
  /** Newest first. */
  runs: RunLine[];
  /** How many match, on all pages. */
  total: number;
}

export interface ToolMoment {
  kind: 'tool';
  name: string;
  input: string;
  /** Absent until the call is over. */
  result?: { ok?: boolean; denied?: boolean; output: string };
}

export interface RemarkMoment {
  kind: 'goal' | 'message' | 'passed' | 'failed' | 'finding' | 'gap';
  text: string;
}

export type Happening = ToolMoment | RemarkMoment | { kind: 'decision'; decision: ExplainedDecision };
export type Moment = Happening & { index: number; ts: number };

export interface RunDetail {
  line: RunLine;
  /** Null for a task, whose attempts have their own. */
  summary: Summary | null;
  /** Why figures are incomplete, why it stopped, and why a timeline is missing. */
  notes: string[];
  /** The task that it is, or is an attempt of. */
  task?: TaskRecord & { attempts: (AttemptRecord & { cost: Cost })[] };
  /** At most `page` of the `total` moments. */
  timeline: { moments: Moment[]; total: number; page: number };
}
