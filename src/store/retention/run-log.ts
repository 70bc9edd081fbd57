import { readEvent } from '../../../bridges/native/read-event.js';
import { type Decision, decisionSchema } from '../../../protocol/decision.js';
import { EVENT_SCHEMAS } from '../../../protocol/events.js';
import { asAmount, asString, isObject, type JsonObject } from '../../../protocol/json.js';
import type { LogEvent, Logged } from '../../controller/log.js';
import type { Ending } from '../../supervisor/loop/summarise.js';
import { parseLine } from '../../supervisor/streams/parse-line.js';
import { readNdjson } from '../../supervisor/streams/read-ndjson.js';
import { SetupError } from '../../system/setup-error.js';
import type { Database } from '../database.js';
import { eventsOf, type StoredRun } from '../run-queries.js';

const EXPORT_VERSION = 1;
const MAX_LINE_BYTES = 32 * 1024 * 1024;
const AGENT_TYPES: ReadonlySet<unknown> = new Set(Object.keys(EVENT_SCHEMAS));

/** A run's log, from the store or from an export. */
export interface RunLog {
  run: string;
  /** Its first event. */
  start: Logged<'start'>;
  ending: Ending;
  entries: Iterable<LogEntry>;
}

export interface LogEntry {
  event: LogEvent;
  decision?: Decision;
}

export function logOf(db: Database, run: StoredRun): RunLog {
  assertHasEvents(run);
  const decisions = new Map(
    db.prepare<[number], [number, string]>('SELECT event, data FROM decisions WHERE run = ?').raw().all(run.key),
  );
  function* entries(): Generator<LogEntry> {
    let seq = 0;
    for (const event of eventsOf(db, run)) {
      const decision = decisions.get(++seq);
      yield { event, decision: decision === undefined ? undefined : (JSON.parse(decision) as Decision) };
    }
  }
  const exitCode = run.summary?.exit_code ?? null;
  const ending = { exitCode, interrupted: run.status === 'interrupted' };
  const [first] = eventsOf(db, run);
  return { run: run.id, start: startOf(first), ending, entries: entries() };
}

export function assertHasEvents({ id, source, pruned }: StoredRun): void {
  if (pruned) throw new SetupError(`run ${id} was pruned: only its totals are kept, which \`aac status\` shows`);
  if (source !== 'import') return;
  throw new SetupError(
    `run ${id} was imported, so aac decided nothing in it; \`aac explain ${id}\` names its log, which \`aac replay\` takes`,
  );
}

/** Native lines. To any other reader of the protocol, what aac told itself is of unknown types, and so ignored. */
export function* exportLines({ run, ending, entries }: RunLog): Generator<object> {
  yield {
    aac: 1,
    type: 'export',
    version: EXPORT_VERSION,
    run,
    exit_code: ending.exitCode,
    interrupted: ending.interrupted,
  };
  for (const { event, decision } of entries) {
    yield { aac: 1, ...event, ...standIn(event) };
    if (decision) yield { aac: 1, type: 'decision', ...decision };
  }
}

export function isExport(firstLine: string): boolean {
  const header = parseLine(firstLine);
  return typeof header !== 'string' && header.aac === 1 && header.type === 'export';
}

export async function readExport(text: string): Promise<RunLog> {
  let header: JsonObject = {};
  let lineNumber = 0;
  const entries: LogEntry[] = [];
  const fail = (why: string): never => {
    throw new SetupError(`line ${lineNumber} ${why}`);
  };
  for await (const rows of readNdjson([Buffer.from(text)], MAX_LINE_BYTES)) {
    for (const { value: line } of rows) {
      lineNumber += 1;
      if (line === 'blank') continue;
      if (typeof line === 'string') return fail(line === 'oversize' ? 'is too large' : 'is not a JSON object');
      const last = entries.at(-1);
      if (line.type === 'export') {
        if (line.version !== EXPORT_VERSION) fail('was written by a newer aac; upgrade aac');
        if (last) fail('begins a second export; give each as a file of its own');
        header = line;
      } else if (line.type !== 'decision') entries.push({ event: toEvent(line) ?? fail('is not an event') });
      else if (last) last.decision = decisionSchema.safeParse(line).data ?? fail('is not a decision');
    }
  }
  const ending = { exitCode: asAmount(header.exit_code) ?? null, interrupted: header.interrupted === true };
  return { run: asString(header.run) ?? 'export', start: startOf(entries[0]?.event), ending, entries };
}

function startOf(first: LogEvent | undefined): Logged<'start'> {
  if (first?.type === 'start') return first;
  throw new SetupError('the beginning of its log is missing');
}

/** Content is not stored. Its preview and hash differ where it did, which is all that a loop detector needs. */
function standIn(event: LogEvent): object | undefined {
  if (event.type === 'tool') return { input: `${event.preview} #${event.hash}` };
  return event.type === 'tool_result' ? { output: `${event.preview} #${event.hash}` } : undefined;
}

function toEvent({ aac: _, ...line }: JsonObject): LogEvent | undefined {
  if (typeof line.type !== 'string' || asAmount(line.ts) === undefined) return undefined;
  if (!AGENT_TYPES.has(line.type))
    return line.type !== 'start' || isObject(line.config) ? (line as LogEvent) : undefined;
  let isWhole = true;
  const spoil = (): void => {
    isWhole = false;
  };
  const event = readEvent(line, { emit: spoil, warn: spoil });
  if (event?.type === 'tool' || event?.type === 'tool_result') {
    isWhole &&= typeof line.hash === 'string' && typeof line.preview === 'string';
  }
  return event && isWhole ? (line as LogEvent) : undefined;
}
