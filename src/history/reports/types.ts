// No Node imports: the dashboard's page uses these too.
import type { Action } from '../../../protocol/actions.js';
import type { Summary } from '../../../protocol/summary.js';
import type { Achieved } from '../tuning/types.js';

export const GROUPINGS = ['day', 'week', 'month', 'block', 'project', 'model', 'agent', 'run'] as const;
export type Grouping = (typeof GROUPINGS)[number];

/** These divide each request's dollars, where a grouping only sorts whole requests. */
export const BREAKDOWNS = ['part', 'tool'] as const;

export const PARTS = {
  fixed_prefix: 'Fixed prefix',
  file_reads: 'File reads',
  logs: 'Test and build logs',
  other_results: 'Other tool results',
  own_earlier_output: 'Own earlier output',
  new_output: 'New output',
  misses_after_idle: 'Misses after idle',
  other_misses: 'Other misses',
  prompts: 'Prompts and reminders',
  sub_agents: 'Sub-agents',
  unattributed: 'Unattributed',
};
export type Part = keyof typeof PARTS;

export interface ShareRow {
  /** A part, or the name of a tool or of an MCP server. */
  key: string;
  label: string;
  cost: Summary['cost'];
  /** Of the total, from 0 to 1. */
  share: number;
}

export interface Breakdowns {
  parts: ShareRow[];
  tools: ShareRow[];
  /** Their dollars are those of their tools. */
  servers: ShareRow[];
}

/** Milliseconds since 1970; `until` is not included. */
export interface Period {
  since?: number;
  until?: number;
}

/** The user's words for the spend that a report keeps. */
export interface Filter {
  project?: string;
  model?: string;
  agent?: string;
}

export interface Totals {
  /** Runs that spent something. */
  runs: number;
  /** Requests that were reported one by one. A stream that gives only totals adds none. */
  requests: number;
  tokens: Omit<Summary['tokens'], 'complete'>;
  cost: Summary['cost'];
  waste_usd: number;
}

export interface ReportRow extends Totals {
  /** A local day, a week's Monday, a month, a block's start, a project's folder, a model, an agent or a run's ID. */
  key: string;
  /** Of a run: its goal, or else its command. */
  label?: string;
  /** Of a run: the local day of its first request here, the model that it spent most on, and its folder. */
  date?: string;
  model?: string;
  project?: string;
  /** Of a block. */
  agent?: string;
  ends_at?: number;
}

export const WASTE_KINDS = ['loop', 'repeated_read', 'lost_cache', 'model_switch', 'failed_attempt'] as const;
export type WasteKind = (typeof WASTE_KINDS)[number];

/** No dollar is in two kinds, and all of them are part of the total. */
export interface Waste {
  kind: WasteKind;
  title: string;
  /** An estimate. Null when none of these requests has a price. */
  usd: number | null;
  requests: number;
  runs: number;
  /** The run that lost most in this way, and how much. */
  worst_run: string;
  worst_usd: number;
  /** The flag or setting that would have prevented it, and what that does. */
  setting: string;
  remedy: string;
}

export interface Projection {
  source: 'unapplied_advice' | 'shadow_policy';
  usd: number;
  detail: string;
}

/** All dollars here are estimates, and a loss is negative. */
export interface Savings {
  achieved: {
    /** The tasks that it rests on, and those left out because a price is unknown. */
    tasks: number;
    unpriced_tasks: number;
    /** Those left out because they ended with no result to compare, as when a limit stopped them. */
    unfinished_tasks: number;
    /** The top rung alone, less what the tasks cost. */
    gross_usd: number;
    /** Less all of aac's overhead in the period. */
    net_usd: number;
  };
  /** What the settings of `aac tune --apply` have saved. Absent when none were applied. It is not part of the above. */
  tuning?: Achieved[];
  /** What was not applied, and so saved nothing. Never add it to the above. */
  projected: Projection[];
  overhead: { usd: number; ms: number };
}

/** Of the runs that started in the period. */
export interface Activity {
  runs: number;
  decisions: Summary['decisions'];
  /** Whether any was paid for by a subscription, so that its dollars are list-price equivalents. */
  on_plan: boolean;
  /** Runs whose log does not say how they were paid for. */
  billing_unknown: number;
  /** Runs that did not report all of their usage. */
  incomplete: number;
  experience: { lookups: number; hits: number };
}

export interface Report {
  by: Grouping;
  since: number | null;
  until: number | null;
  filter?: Filter;
  time_zone: string;
  /** Times are oldest first; all else is dearest first. */
  rows: ReportRow[];
  total: Totals;
  waste: Waste[];
  savings: Savings;
  activity: Activity;
  /** What a reader must know to take the figures rightly. */
  notes: string[];
}

/** A report by part or by tool. */
export interface BreakdownReport extends Omit<Report, 'by' | 'rows'> {
  by: (typeof BREAKDOWNS)[number];
  rows: ShareRow[];
  /** By tool only. */
  servers?: ShareRow[];
}

export type AnyReport = Report | BreakdownReport;

export function isBreakdown(report: AnyReport): report is BreakdownReport {
  return report.by === 'part' || report.by === 'tool';
}

export type ActionCounts = Partial<Record<Action, number>>;
