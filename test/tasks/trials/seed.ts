import { openDatabase } from '../../../src/store/database.js';
import { TRIALS_SCHEMA } from '../../../src/store/trial-records/schema.js';
import { saveTrial, saveTry } from '../../../src/store/trial-records/tries.js';
import { totalSummary } from '../../../src/tasks/results/total-summary.js';

/** Stores a trial in which each model has a price for a try, and a `1` for each task that it solved. */
export function seedTrial({ home, cwd }: { home: string; cwd: string }, models: Record<string, [number, string]>) {
  const db = openDatabase(home, TRIALS_SCHEMA);
  const repository = `path:${cwd}`;
  const arms = Object.keys(models).map((rung) => ({ key: rung, label: rung, agent: 'claude', rung }));
  const tasks = [...Object.values(models)[0][1]].map((_, index) => ({
    commit: String(index + 10).repeat(20),
    parent: '0'.repeat(40),
    subject: `Mend <b>${index}</b>`,
  }));
  saveTrial(db, { id: 'abc123', repository, project: cwd, started_at: Date.now(), arms, tasks });
  for (const [place, [rung, [usd, results]]] of Object.entries(models).entries()) {
    for (const [index, { commit }] of tasks.entries()) {
      const solved = results[index] === '1';
      const spend = { ...totalSummary([]), steps: 1, duration_ms: 60_000, cost: { usd, basis: 'reported' as const } };
      const who = { repository, arm: rung, task: commit, run: `${rung}-${index}`, rung, agent: 'claude', model: rung };
      const verdict = { solved, false_pass: solved ? null : results[index] === 'p', detail: null };
      saveTry(db, { ...who, ...verdict, place, started_at: index, spend, harness_version: '2.1.0' }, `+by ${rung}\n`);
    }
  }
  db.close();
}
