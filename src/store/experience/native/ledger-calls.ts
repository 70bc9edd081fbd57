import { isUtf8 } from 'node:buffer';
import { relative, sep } from 'node:path';
import { checkoutOf, repositoryOf } from '../../../system/repository.js';
import { type Database, openDatabase } from '../../database.js';
import type { ExperienceCalls } from '../../ledger-calls.js';
import type { Ledger } from '../../ledger-writer.js';
import { findReusable } from '../look-up.js';
import { EXPERIENCE_SCHEMA } from '../schema.js';
import { noteUse, retire } from '../write.js';
import { isUnchangedOnDisk } from './on-disk.js';

/** Adds look-ups to a ledger's thread. A run that makes none opens no more than before. */
export function withExperience(ledger: Ledger, home: string): Ledger & ExperienceCalls {
  let opened: Database | undefined;
  const db = (): Database => {
    opened ??= openDatabase(home, EXPERIENCE_SCHEMA);
    return opened;
  };
  return {
    ...ledger,
    recall({ cwd, goal }) {
      const root = checkoutOf(cwd) ?? cwd;
      const below = relative(root, cwd).replaceAll(sep, '/');
      const scope = { repository: repositoryOf(cwd).identity, folder: below && `${below}/`, goal };
      const found = findReusable(db(), scope, (path, hash) => isUnchangedOnDisk(root, path, hash));
      if (found === undefined) return undefined;
      const { id, text: summary, trajectory, changed, patch } = found;
      return { id, goal: found.goal, summary, trajectory, changed, patch: isUtf8(patch) ? patch.toString() : null };
    },
    judgeReuse: ({ id, failure }) => (failure === undefined ? noteUse(db(), id) : retire(db(), id, failure)),
    close() {
      opened?.close();
      ledger.close();
    },
  };
}
