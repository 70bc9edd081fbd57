import { addWaste } from '../../../history/reports/add-reports.js';
import { wasteOf } from '../../../history/reports/waste.js';
import type { Database } from '../../../store/database.js';
import { familyOf } from '../../../store/run-family.js';
import type { StoredRun } from '../../../store/run-queries.js';
import type { RunWaste } from '../api.js';

const DEAREST = 10;

/** As the overview counts it, so that a kind's worst run shows the same dollars. */
export function runWaste(db: Database, run: StoredRun): RunWaste[] {
  const dearest = db.prepare<[number, string], RunWaste['dearest'][number]>(`
    SELECT ts, model, usd * waste_share AS usd FROM usage WHERE run = ? AND waste = ? ORDER BY 3 DESC, ts LIMIT ${DEAREST}`);
  const found = familyOf(db, run).flatMap(({ key }) => wasteOf(db, { runs: { from: key, to: key + 1 } }));
  return addWaste(found).map((waste) => ({ ...waste, dearest: dearest.all(run.key, waste.kind) }));
}
