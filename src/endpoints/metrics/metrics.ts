import { Counter, Gauge, Registry } from 'prom-client';
import { type Readings, TOKEN_KINDS } from './readings.js';

/** Agents choose the names of models, and users those of bridges. The first ones seen keep their own label. */
const MAX_NAMES = 25;
const MAX_NAME_LENGTH = 80;
/** Anybody may read the metrics, and a policy module may give a sentence about the work as its reason. */
const REASON_CODE = /^[\w.:-]{1,40}$/;
const OTHER = 'other';

type Label = (name: string) => string;

/** The store's totals in Prometheus's text format. They cover every aac on this machine, and survive a restart. */
export async function renderMetrics(readings: Readings): Promise<{ contentType: string; body: string }> {
  const registry = new Registry();
  const bridge = boundedLabel(readings.runs.map((row) => row.bridge));
  addRuns(readings, registry, bridge);
  addUsage(readings, registry, bridge);
  addWork(readings, registry);
  return { contentType: registry.contentType, body: await registry.metrics() };
}

function addRuns({ runs, live }: Readings, registry: Registry, bridge: Label): void {
  const ended = counter(registry, 'runs', 'Runs that have ended', 'bridge', 'status');
  const stops = counter(registry, 'stops', 'Runs that aac stopped', 'reason');
  for (const row of runs) {
    const isOpen = row.status === 'running';
    const count = row.count - (isOpen ? live.filter((name) => name === row.bridge).length : 0);
    if (count > 0) ended.inc({ bridge: bridge(row.bridge), status: isOpen ? 'interrupted' : row.status }, count);
    if (row.reason !== null) stops.inc({ reason: REASON_CODE.test(row.reason) ? row.reason : OTHER }, count);
  }
  new Gauge({ name: 'aac_live_runs', help: 'Runs under way', registers: [registry] }).set(live.length);
}

function addUsage({ spend: rows }: Readings, registry: Registry, bridge: Label): void {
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

function addWork(readings: Readings, registry: Registry): void {
  const decisions = counter(registry, 'decisions', 'Decisions, applied or not', 'action');
  for (const { action, count } of readings.decisions) decisions.inc({ action }, count);
  const { applied = 0, calls = 0, ms = 0 } = readings.work[0] ?? {};
  counter(registry, 'applied_decisions', 'Decisions that took effect').inc(applied);
  counter(registry, 'tool_calls', 'Tool calls').inc(calls);
  counter(registry, 'overhead_seconds', 'Time that aac spent deciding').inc(ms / 1000);
  const attempts = counter(registry, 'attempts', 'Attempts of aac run that have a verdict', 'kind', 'verdict');
  for (const { count, ...labels } of readings.attempts) attempts.inc(labels, count);
}

function counter(registry: Registry, noun: string, help: string, ...labelNames: string[]): Counter {
  return new Counter({ name: `aac_${noun}_total`, help, labelNames, registers: [registry] });
}

function boundedLabel(namesInOrderSeen: readonly string[]): Label {
  const kept = new Set([...new Set(namesInOrderSeen)].slice(0, MAX_NAMES));
  return (name) => (kept.has(name) ? name.slice(0, MAX_NAME_LENGTH) : OTHER);
}
