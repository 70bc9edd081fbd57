import type { Database } from '../../../store/database.js';
import { findRun } from '../../../store/run-queries.js';
import { plural } from '../../../system/text/units.js';
import { waiting } from './outbox.js';

/** Runs that are over and not uploaded yet. */
export interface Backlog {
  waiting: number;
  /** Made under another address. */
  waiting_elsewhere: number;
}

export function backlogOf(db: Database, team: string): Backlog {
  const over = waiting(db).filter(({ run }) => findRun(db, run).status !== 'running');
  const ours = over.filter((entry) => entry.team === team).length;
  return { waiting: ours, waiting_elsewhere: over.length - ours };
}

export function backlogLines({ waiting: ours, waiting_elsewhere: others }: Backlog): string[] {
  return [
    ours > 0 && `Not uploaded yet: ${plural(ours, 'run')}. \`aac team sync\` sends them.`,
    others > 0 && `Made for another database: ${plural(others, 'run')}. \`aac team sync --all\` sends them here.`,
  ].filter((line) => line !== false);
}
