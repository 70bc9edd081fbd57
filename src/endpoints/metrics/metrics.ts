import { Counter, Gauge, Registry } from 'prom-client';
import { type Database, openForReading } from '../../store/database.js';
import { findRun } from '../../store/run-queries.js';
import { TASKS_SCHEMA } from '../../store/task-records/schema.js';

/** Agents choose the names of models, and users those of bridges. The first ones seen keep their own label. */
const MAX_NAMES = 25;
const MAX_NAME_LENGTH = 80;
/** Anybody may read the metrics, and a policy module may give a sentence about the work as its reason. */
const REASON_CODE = /^[\w.:-]{1,40}$/;
const OTHER = 'other';
const TOKEN_KINDS = ['input', 'cache_read', 'cache_write', 'output'] as const;

type Label = (name: string) => string;
type SpendRow = Record<(typeof TOKEN_KINDS)[number] | 'requests' | 'usd' | 'unpriced' | 'entries', number> &
  Record<'bridge' | 'model', string>;

/** The store's totals in Prometheus's text format. They cover every aac on this machine, and survive a restart. */
export async function renderMetrics(home: string): Promise<{ contentType: string; body: string }> {
  const registry = new Registry();
  const db = openForReading(home, TASKS_SCHEMA);
  try {
    db.transaction(() => {
      const bridges = db.prepare<[], string>('SELECT bridge FROM runs GROUP BY bridge ORDER BY min(key)').pluck().all();
      const bridge = boundedLabel(bridges);
      addRuns(db, registry, bridge);
      addUsage(db, registry, bridge);
      addDecisions(db, registry);
      addTasks(db, registry);
    })();
  } finally {
    db.close();
  }
  return { contentType: registry.contentType, body: await registry.metrics() };
}

function addRuns(db: Database, registry: Registry, bridge: Label): void {
  const ended = counter(registry, 'runs', 'Runs that have ended', 'bridge', 'status');
  const stops = counter(registry, 'stops', 'Runs that aac stopped', 'reason');
  const rows = db.prepare<[], { bridge: string; status: string; reason: string | null; count: number }>(`
    SELECT bridge, status, iif(status = 'stopped', summary ->> 'stop_reason', NULL) AS reason, count(*) AS count
    FROM runs WHERE status <> 'running' GROUP BY 1, 2, 3`);
  for (const row of rows.all()) {
    ended.inc({ bridge: bridge(row.bridge), status: row.status }, row.count);
    if (row.reason !== null) stops.inc({ reason: REASON_CODE.test(row.reason) ? row.reason : OTHER }, row.count);
  }
  const live = new Gauge({ name: 'aac_live_runs', help: 'Runs under way', registers: [registry] });
  for (const id of db.prepare<[], string>("SELECT id FROM runs WHERE status = 'running'").pluck().all()) {
    const run = findRun(db, id);
    if (run.status === 'running') live.inc();
    else ended.inc({ bridge: bridge(run.bridge), status: run.status });
  }
}

function addUsage(db: Database, registry: Registry, bridge: Label): void {
  const rows = db
    .prepare<[], SpendRow>(`
      SELECT bridge, model, ${[...TOKEN_KINDS, 'requests', 'usd', 'unpriced', 'entries'].map((sum) => `total(${sum}) AS ${sum}`).join()}
      FROM spend CROSS JOIN runs ON runs.key = run GROUP BY bridge, model ORDER BY min(run), min(slot), model`)
    .all();
  const model = boundedLabel(rows.map((row) => row.model));
  const requests = counter(registry, 'requests', 'Model requests that were reported one by one', 'bridge', 'model');
  const tokens = counter(registry, 'tokens', 'Tokens; the kinds are disjoint', 'bridge', 'model', 'kind');
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name, help, labelNames, registers: [registry] });
  // A harness's own figure can replace a higher estimate, and Prometheus takes any fall of a counter for a restart.
  const cost = gauge('aac_cost_usd', 'Dollars spent so far, reported or estimated', 'bridge', 'model');
  const unpriced = gauge('aac_unpriced_requests', 'Requests that have no price, and so are not in aac_cost_usd');
  for (const row of rows) {
    const labels = { bridge: bridge(row.bridge), model: model(row.model) };
    requests.inc(labels, row.requests);
    for (const kind of TOKEN_KINDS) tokens.inc({ ...labels, kind }, row[kind]);
    unpriced.inc(row.unpriced);
    if (row.entries > row.unpriced) cost.inc(labels, row.usd);
  }
}

/** From the runs' summaries, which are kept when their decisions are pruned. */
function addDecisions(db: Database, registry: Registry): void {
  const decisions = counter(registry, 'decisions', 'Decisions, applied or not', 'action');
  const byAction = db.prepare<[], { action: string; count: number }>(`
    SELECT a.key AS action, total(a.value) AS count FROM runs, json_each(summary, '$.decisions.by_action') a GROUP BY 1`);
  for (const { action, count } of byAction.all()) decisions.inc({ action }, count);
  const [applied = 0, calls = 0, ms = 0] =
    db
      .prepare<[], number[]>(`
        SELECT total(summary ->> '$.decisions.applied'), total(summary ->> 'tool_calls'),
          total(summary ->> '$.overhead.total_ms') FROM runs`)
      .raw()
      .get() ?? [];
  counter(registry, 'applied_decisions', 'Decisions that took effect').inc(applied);
  counter(registry, 'tool_calls', 'Tool calls').inc(calls);
  counter(registry, 'overhead_seconds', 'Time that aac spent deciding').inc(ms / 1000);
}

function addTasks(db: Database, registry: Registry): void {
  const attempts = counter(registry, 'attempts', 'Attempts of aac run that have a verdict', 'kind', 'verdict');
  const rows = db.prepare<[], { kind: string; verdict: string; count: number }>(
    'SELECT kind, verdict, count(*) AS count FROM attempts WHERE verdict IS NOT NULL GROUP BY 1, 2',
  );
  for (const { count, ...labels } of rows.all()) attempts.inc(labels, count);
}

function counter(registry: Registry, noun: string, help: string, ...labelNames: string[]): Counter {
  return new Counter({ name: `aac_${noun}_total`, help, labelNames, registers: [registry] });
}

function boundedLabel(namesInOrderSeen: readonly string[]): Label {
  const kept = new Set([...new Set(namesInOrderSeen)].slice(0, MAX_NAMES));
  return (name) => (kept.has(name) ? name.slice(0, MAX_NAME_LENGTH) : OTHER);
}
