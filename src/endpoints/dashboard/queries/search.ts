import type { Database } from '../../../store/database.js';
import { SLOT_MS } from '../../../store/ledger-schema.js';
import { familyOf } from '../../../store/run-family.js';
import { findRun } from '../../../store/run-queries.js';
import { taskOfRun } from '../../../store/task-records/queries.js';
import { stopLabel } from '../../../system/text/stop-label.js';
import { formatTime } from '../../../system/text/units.js';
import { UNPROVEN } from '../../../tasks/proof/proof.js';
import type { RunLine } from '../api.js';
import { runLine } from './run-line.js';

/** Fewer characters would find a part of some ID by chance. */
const SHORTEST_ID = 4;
const MONTH = new Intl.DateTimeFormat('en', { month: 'long' });
const MONTHS = Array.from({ length: 12 }, (_, month) => MONTH.format(new Date(2000, month)).toLowerCase());

/** What a run is found by. */
export interface SearchEntry {
  run: string;
  text: string;
  /** Its own, and those of its attempts, resumes and batch. */
  ids: string;
  /** A process may die with no write to the store, so the status of such a run is not part of its text. */
  mayBeLive: boolean;
}

export function searchEntry(db: Database, id: string): SearchEntry {
  const run = findRun(db, id);
  const line = runLine(db, run);
  const family = familyOf(db, run);
  const spentAt = db.prepare<[number], number>(`SELECT DISTINCT slot * ${SLOT_MS} FROM spend WHERE run = ?`).pluck();
  const times = family.flatMap(({ key, started_at }) => [started_at, ...spentAt.all(key)]);
  const days = times.map((ms) => formatTime(ms).slice(0, 10));
  const words = [
    ...[line.title, run.command, line.project, ...line.models, ...statusWords(line)],
    ...new Set([...family.map(({ bridge }) => bridge), ...days]),
  ];
  const known = [...family.map((member) => member.id), taskOfRun(db, id)?.batch ?? []].flat();
  const ids = folded(known.join('\n'));
  return { run: id, text: folded(words.join('\n')), ids, mayBeLive: line.status === 'running' };
}

/** Every word must be there, in any order. */
export function matching(entries: readonly SearchEntry[], search: string, live: readonly RunLine[]): Set<string> {
  const statusOf = (run: string): string => (live.some((line) => line.run === run) ? 'running' : 'interrupted');
  const words = withDates(folded(search)).split(/\s+/);
  const found = words.reduce((left, word) => {
    const mayBeId = word.length >= SHORTEST_ID;
    return left.filter(
      ({ run, text, ids, mayBeLive }) =>
        text.includes(word) || (mayBeId && ids.includes(word)) || (mayBeLive && statusOf(run).includes(word)),
    );
  }, entries);
  return new Set(found.map(({ run }) => run));
}

function statusWords({ status, proof, stop }: RunLine): string[] {
  if (status === 'running') return [];
  const shown = proof?.length === 0 ? UNPROVEN : status;
  return [shown, shown.replace('_', ' '), ...(stop ? [stopLabel(stop)] : [])];
}

/** Without case or accents, and with `max_steps` the same as `max-steps`. */
function folded(text: string): string {
  return text.normalize('NFKD').replace(/\p{M}/gu, '').toUpperCase().toLowerCase().replaceAll('_', '-');
}

/** The list shows a day as `Jan 5` or `5 Jan`, and an entry has it as `2026-01-05`. */
function withDates(search: string): string {
  const asDate = (whole: string, name: string, day: string): string => {
    const month = MONTHS.findIndex((known) => known.startsWith(name)) + 1;
    return month === 0 ? whole : `-${String(month).padStart(2, '0')}-${day.padStart(2, '0')}`;
  };
  return search
    .replace(/\b([a-z]{3,}) (\d\d?)(?:,|(?!\S))/g, asDate)
    .replace(/(?<!\S)(\d\d?) ([a-z]{3,})\b,?/g, (whole, day: string, name: string) => asDate(whole, name, day));
}
