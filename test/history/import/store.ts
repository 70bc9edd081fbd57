import { onTestFinished } from 'vitest';
import { HARNESS_BRIDGES } from '../../../bridges/index.js';
import { IMPORT_SCHEMA } from '../../../src/history/import/bookmarks.js';
import { type ImportOptions, importLogs } from '../../../src/history/import/import-logs.js';
import { loadLogReaders } from '../../../src/history/import/saved-log.js';
import { buildReport, REPORT_SCHEMAS } from '../../../src/history/reports/report.js';
import type { Grouping, Period } from '../../../src/history/reports/types.js';
import { catalogPrice } from '../../../src/settings/pricing/prices.js';
import { openDatabase } from '../../../src/store/database.js';
import { ndjson, sandbox } from '../../support/aac.js';

const readers = await loadLogReaders(HARNESS_BRIDGES);

/** A sandbox whose store is also open in this process. */
export function storeBox() {
  const box = sandbox();
  const db = openDatabase(box.home, IMPORT_SCHEMA, ...REPORT_SCHEMAS);
  onTestFinished(() => void db.close());
  const prices = { configured: new Map(), catalog: catalogPrice };
  const bridges = HARNESS_BRIDGES.filter((bridge) => bridge.logFolders);
  return {
    ...box,
    db,
    log: (name: string, ...lines: object[][]) => box.write(name, ndjson(...lines.flat())),
    import: (paths: string | string[], options: Partial<ImportOptions> = {}) =>
      importLogs(db, { paths: [paths].flat(), bridges, readers, prices, maxLineBytes: 1e7, ...options }),
    report: (by: Grouping = 'run', period?: Period) => buildReport(db, by, period),
    total: () => buildReport(db, 'run').total,
  };
}
