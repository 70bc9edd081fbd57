import { statSync } from 'node:fs';
import { REPORT_SCHEMAS } from '../../history/reports/report.js';
import { type Database, ledgerPath, openForReading } from '../../store/database.js';
import { BLOCKS_SCHEMA } from '../../store/run-blocks.js';
import { codeOf, messageOf, SetupError } from '../../system/setup-error.js';
import { readings } from '../metrics/readings.js';
import type { Unreadable } from './api.js';
import { batchOrRun } from './queries/batch-detail.js';
import { contextCosts } from './queries/context.js';
import { news } from './queries/news.js';
import { overview } from './queries/overview.js';
import { runList } from './queries/run-list.js';
import { trialDiffs, trialView } from './queries/trials.js';

const QUERIES = { batchOrRun, contextCosts, news, overview, readings, runList, trialDiffs, trialView };

export type QueryName = keyof typeof QUERIES;
export type QueryInput<Name extends QueryName> = Parameters<(typeof QUERIES)[Name]>[1];
export type QueryResult<Name extends QueryName> = ReturnType<(typeof QUERIES)[Name]>;
export type Reply<Value = unknown> = { value: Value } | Unreadable | { missing: string };

/** Answers queries, each as of one moment. This is the boundary at which a store that cannot be read becomes an answer. */
export function storeReader(home: string): (name: QueryName, input: never) => Reply {
  const path = ledgerPath(home);
  let opened: { db: Database; file: number | undefined } | undefined;
  const close = (): void => {
    opened?.db.close();
    opened = undefined;
  };
  // The store may be created, moved away or replaced while the server runs.
  const current = (): Database => {
    const file = statSync(path, { throwIfNoEntry: false })?.ino;
    if (opened?.file !== file) close();
    opened ??= { db: openForReading(home, ...REPORT_SCHEMAS, BLOCKS_SCHEMA), file };
    return opened.db;
  };

  return (name, input) => {
    try {
      const db = current();
      return { value: db.transaction(() => QUERIES[name](db, input))() };
    } catch (error) {
      if (error instanceof SetupError) return opened ? { missing: error.message } : { unreadable: error.message };
      close();
      if (codeOf(error) === undefined && !(error instanceof SyntaxError)) throw error;
      return { unreadable: `cannot read the store ${path}: ${messageOf(error)}` };
    }
  };
}
