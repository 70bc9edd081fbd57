// What the dashboard's routes answer. Only types, so that the page can share them.
import type { Stop, Summary } from '../../../protocol/summary.js';
import type { ExplainedDecision } from '../../history/reports/explain.js';
import type { Breakdowns, Report, ReportRow, Waste } from '../../history/reports/types.js';
import type { TuningReport } from '../../history/tuning/types.js';
import type { StoredRun } from '../../store/run-queries.js';
import type { AttemptRecord, ProofKind, TaskRecord, TaskStatus } from '../../store/task-records/records.js';
import type { StageState } from '../../tasks/batches/rows.js';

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
  /** When nothing was spent in the period, what was spent before it. */
  earlier?: { cost: Cost; runs: number; last_day: string };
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
  stop?: Stop;
  /** The agent's own. Null for a task, and when aac did not start the agent. */
  exit_code: number | null;
  started_at: number;
  duration_ms: number;
  steps: number;
  /** Null when no usage was reported. */
  tokens: { total: number; complete: boolean } | null;
  cost: Cost;
  /** In a filtered list, the part of its cost that the filter asks for. */
  share?: Cost;
  models: string[];
}

export type RunOrder = 'newest' | 'cost';

export interface RunList {
  live: RunLine[];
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
  kind: 'goal' | 'message' | 'passed' | 'failed' | 'finding' | 'gap' | 'resumed';
  text: string;
}

export interface DecisionMoment {
  kind: 'decision';
  decision: ExplainedDecision;
  /** Of the decision that ended the run: the limit, and what was used of it. */
  stop?: string;
}

export type Happening = ToolMoment | RemarkMoment | DecisionMoment;
export type Moment = Happening & { index: number; ts: number };

export interface RunWaste extends Waste {
  /** The requests that lost most. A failed attempt is waste as a whole, and has none. */
  dearest: { ts: number; model: string; usd: number | null }[];
}

/** A batch or a workflow. */
export interface BatchDetail extends Pick<Summary, 'stop_reason' | 'cost' | 'duration_ms'> {
  batch: string;
  project: string;
  workflow?: string;
  goal?: string;
  status: Summary['status'] | 'running' | 'waiting';
  cap_usd?: number;
  /** Each after its needs. */
  stages: StageNode[];
  /** What a person can do next. */
  notes: string[];
}

export interface StageNode {
  name: string;
  goal: string;
  state: StageState;
  needs: string[];
  /** The length of the longest chain of needs behind it. */
  depth: number;
  /** In words, as in the terminal. `after` says what it comes after, or waits for. */
  result: string;
  proof: string;
  after: string;
  cost?: Cost;
  branch?: string;
  /** Why it ended as it did, or else the agent's last message. */
  words?: string;
  /** Its task's run. A command has none. */
  run?: string;
}

export interface RunDetail {
  line: RunLine;
  /** Null for a task, whose attempts have their own. */
  summary: Summary | null;
  /** Why figures are incomplete, why it stopped, and why a timeline is missing. */
  notes: string[];
  /** That of a task includes its attempts'. */
  waste: RunWaste[];
  /** The task that it is, or is an attempt of. */
  task?: TaskRecord & { attempts: (AttemptRecord & { cost: Cost })[] };
  /** At most `page` of the `total` moments. */
  timeline: { moments: Moment[]; total: number; page: number };
}
