import { messageOf } from '../../../system/setup-error.js';
import { teamDatabase } from '../database/connection.js';
import { usingLocalStore } from '../local-store.js';
import type { TeamPlace } from '../place.js';
import { enqueue, type OutboxEntry } from './outbox.js';
import { uploadWaiting } from './upload.js';

/** Uploads a run that has just ended, and until the deadline those that wait. Gives warnings, and never throws. */
export async function uploadRun(place: TeamPlace, entry: OutboxEntry, deadline: number): Promise<string[]> {
  try {
    const { refused } = await usingLocalStore(place.home, (db) => {
      // Again, in case the store was locked at the start, or the run was taken for dead while the machine slept.
      enqueue(db, entry);
      return uploadWaiting(db, teamDatabase(place), deadline);
    });
    return refused;
  } catch (error) {
    return [uploadLater(messageOf(error))];
  }
}

export function uploadLater(failure: string): string {
  return `${failure}; the next run, or \`aac team sync\`, uploads this one`;
}
