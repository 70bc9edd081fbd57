import type { TeamDatabase } from '../database/connection.js';
import type { Budget, Grant, Period } from './budget.js';

export interface Renewal {
  run: string;
  repository: string;
  /** All that each run has spent so far, by its ID. */
  spend: Record<string, number>;
  /** Nothing returns the lease. */
  slice: number;
  leaseMs: number;
}

export interface ProjectSpend {
  repository: string;
  today_usd: number;
  month_usd: number;
}

export async function renewLease(team: TeamDatabase, renewal: Renewal): Promise<Grant> {
  const { run, repository, spend, slice, leaseMs } = renewal;
  const values = [run, repository, JSON.stringify(spend), slice, leaseMs];
  const [row] = await team.query<{ answer: Grant }>('SELECT aac.renew($1, $2, $3, $4, $5) AS answer', values);
  if (row === undefined) throw new Error("the team's database gave no lease");
  return row.answer;
}

/** Null removes the cap. */
export async function setCap(
  team: TeamDatabase,
  repository: string,
  period: Period,
  usd: number | null,
): Promise<void> {
  if (usd === null)
    await team.query('DELETE FROM aac.caps WHERE repository = $1 AND period = $2', [repository, period]);
  else {
    const upsert = 'INSERT INTO aac.caps VALUES ($1, $2, $3) ON CONFLICT (repository, period) DO UPDATE SET usd = $3';
    await team.query(upsert, [repository, period, usd]);
  }
}

export function listBudgets(team: TeamDatabase): Promise<Budget[]> {
  return team.query(`
    SELECT repository, period, cap::float8, spent::float8, leased::float8, resets_at::float8
    FROM aac.budgets ORDER BY repository, period`);
}

/** This month's, dearest first. It includes runs that are still going, and those of dead runners. */
export function spendByProject(team: TeamDatabase): Promise<ProjectSpend[]> {
  return team.query(`
    SELECT repository, greatest(sum(usd) FILTER (WHERE day = today), 0)::float8 AS today_usd,
      greatest(sum(usd), 0)::float8 AS month_usd
    FROM aac.totals, LATERAL (SELECT (now() AT TIME ZONE 'UTC')::date AS today) t
    WHERE day >= date_trunc('month', today::timestamp) GROUP BY repository ORDER BY month_usd DESC, repository`);
}
