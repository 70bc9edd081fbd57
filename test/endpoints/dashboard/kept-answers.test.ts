import fc from 'fast-check';
import { expect, test } from 'vitest';
import { keptEstimate, sumOverRuns } from '../../../src/endpoints/dashboard/queries/kept-answers.js';
import { overview } from '../../../src/endpoints/dashboard/queries/overview.js';
import { runList } from '../../../src/endpoints/dashboard/queries/run-list.js';
import { buildReport, REPORT_SCHEMAS } from '../../../src/history/reports/report.js';
import { totalsBy } from '../../../src/history/reports/totals.js';
import { type Database, openInMemory } from '../../../src/store/database.js';
import { BLOCK_SIZE, BLOCKS_SCHEMA } from '../../../src/store/run-blocks.js';
import { writeTask } from '../../../src/store/task-records/write.js';
import { attemptRecords, taskRecord } from '../../tasks/records.js';

const HOUR = 3_600_000;
const START = Date.now() - 100 * HOUR;
const idOf = (key: number) => `run-${String(key).padStart(5, '0')}`;
const emptyStore = () => openInMemory(...REPORT_SCHEMAS, BLOCKS_SCHEMA);

function addRun(db: Database, key: number, { source = 'proxy', bridge = `agent-${key % 2}`, parent = 0 } = {}) {
  db.prepare(`
    INSERT OR IGNORE INTO runs (key, id, parent, source, bridge, project, repository, status, started_at, seen_at)
    VALUES (?, ?, ?, ?, ?, ?, '', 'completed', ${START}, ${START})`).run(
    key,
    idOf(key),
    parent ? idOf(parent) : null,
    source,
    bridge,
    `/p${key % 3}`,
  );
}

function spend(
  db: Database,
  key: number,
  usd: number | null,
  { hour = 0, model = 'a', waste = null as string | null } = {},
) {
  db.prepare(`
    INSERT INTO usage (run, harness, conversation, source, remainder, ts, model, input, cache_read, cache_write,
      cache_write_1h, output, reasoning, usd, basis, waste, waste_share)
    VALUES (?, '', '', 'proxy', 0, ?, ?, 10, 0, 0, 0, 1, 0, ?, 'estimated', ?, ?)`).run(
    key,
    START + hour * HOUR,
    model,
    usd,
    waste,
    waste && 0.5,
  );
}

test('after any writes, the overview equals a report that reads everything afresh', () => {
  const write = fc.record({
    kind: fc.constantFrom('spend', 'spend', 'spend', 'reprice', 'remove', 'fail'),
    key: fc.integer({ min: 1, max: 24 }).map((place) => place * 37),
    isPriced: fc.boolean(),
    hour: fc.nat(99),
    model: fc.constantFrom('a', 'b'),
    waste: fc.constantFrom(null, 'loop', 'lost_cache'),
  });
  const property = fc.property(fc.array(write, { minLength: 10, maxLength: 14 }), (writes) => {
    const db = emptyStore();
    for (const [index, { kind, key, isPriced, ...request }] of writes.entries()) {
      addRun(db, key);
      // Powers of two add up exactly, and make no two runs equally wasteful.
      spend(db, key, isPriced || request.waste || kind === 'fail' ? 2 ** index : null, request);
      if (kind === 'reprice') db.exec(`UPDATE usage SET usd = usd * 3 WHERE run = ${writes[0].key}`);
      if (kind === 'remove')
        db.exec(
          `DELETE FROM usage WHERE run = ${writes[0].key}; DELETE FROM runs WHERE key = ${writes[0].key} AND id NOT IN (SELECT id FROM tasks)`,
        );
      if (kind === 'fail')
        writeTask(
          db,
          taskRecord({ id: idOf(key), saved_usd: index }),
          attemptRecords(idOf(key), { run: idOf(writes[1].key) }),
        );
      const { report, by } = overview(db, {});
      expect({ ...report, rows: report.rows.filter(({ runs }) => runs > 0) }).toEqual(buildReport(db, 'day'));
      expect(by.project).toEqual(totalsBy(db, 'project'));
    }
  });
  fc.assert(property, { seed: 21, numRuns: 8 });
});

test('a write has only its own block read again', () => {
  const db = emptyStore();
  for (let block = 0; block < 5; block += 1) addRun(db, block * BLOCK_SIZE + 1);
  const blocksRead = () => {
    const read: number[] = [];
    sumOverRuns(db, { question: [], partOf: ({ from }) => read.push(from / BLOCK_SIZE), add: Math.max });
    return read;
  };
  expect([blocksRead(), blocksRead()]).toEqual([[0, 1, 2, 3, 4], []]);
  spend(db, 3 * BLOCK_SIZE + 1, 1);
  expect(blocksRead()).toEqual([3]);
});

test("a task's place in a list follows its attempts, in whatever block they are", () => {
  const db = emptyStore();
  const [task, resume, attempt] = [1, 2 * BLOCK_SIZE, 4 * BLOCK_SIZE];
  addRun(db, task, { source: 'task', bridge: 'task' });
  addRun(db, 2);
  spend(db, 2, 5);
  const listed = () =>
    runList(db, { filter: { model: 'a' }, search: '', sort: 'cost', offset: 0, limit: 9 }).runs.map(
      ({ run, share }) => [run, share?.usd],
    );
  addRun(db, resume, { source: 'task', bridge: 'task', parent: task });
  addRun(db, attempt, { source: 'task', parent: resume });
  expect(listed()).toEqual([[idOf(2), 5]]);
  spend(db, attempt, 8);
  expect(listed()).toEqual([
    [idOf(task), 8],
    [idOf(2), 5],
  ]);
});

test('an estimate stands until its input has moved by a hundredth', () => {
  const db = emptyStore();
  const estimates = [1000, 1010, 1011, 1001, 1000].map((size) => keptEstimate(db, [], [size], () => size));
  expect(estimates).toEqual([1000, 1000, 1011, 1011, 1000]);
});
