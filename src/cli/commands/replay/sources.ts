import { createReadStream, existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { Readable } from 'node:stream';
import type { Bridge } from '../../../../protocol/bridge.js';
import { loadLogReaders } from '../../../history/import/saved-log.js';
import { openForReading } from '../../../store/database.js';
import { isExport, logOf, type RunLog, readExport } from '../../../store/retention/run-log.js';
import { findRun } from '../../../store/run-queries.js';
import { isCompressed, unpack } from '../../../system/compressed-file.js';
import { messageOf, SetupError } from '../../../system/setup-error.js';
import { decodeText } from '../../../system/text/decode-text.js';
import { INPUT_LIMITS } from '../../../system/text/input-limits.js';
import { readStreamText } from '../../../system/text/read-text.js';
import { shortId } from '../../../system/text/summary-text.js';
import { batchNamed, decidingRuns } from '../../../tasks/batches/named-batch.js';
import { type Recording, savedSession } from './saved-session.js';

/** Opens what a word names: an agent's stream, or a run's log from the store or from an export. */
export type Source = (bridges: readonly Bridge[], maxLineBytes: number) => Promise<Recording | RunLog>;

/** A batch or a workflow stands for the runs that chose the rungs of its stages. `file` is what each is called. */
export function sourcesNamed(name: string, home: string): { file: string; open: Source }[] {
  const batch = name === '-' || existsSync(name) ? undefined : batchNamed(home, name);
  if (batch === undefined) return [{ file: name, open: sourceNamed(name, home) }];
  const db = openForReading(home);
  const runs = decidingRuns(db, batch);
  if (runs.length === 0) throw new SetupError(`cannot replay ${name}: none of its stages has started an agent`);
  return runs.map(({ stage, run }) => ({ file: `${stage} (${shortId(run.id)})`, open: async () => logOf(db, run) }));
}

/** A file wins over a run of the same name. A word that names neither is refused at once. */
function sourceNamed(name: string, home: string): Source {
  if (name === '-') return () => streamOrExport(process.stdin, name);
  const found = statSync(name, { throwIfNoEntry: false });
  if (found?.isDirectory()) throw new SetupError(`cannot replay ${name}: it is a folder`);
  if (found) {
    return async (bridges, maxLineBytes) =>
      (found.isFile() && savedSession(resolve(name), await loadLogReaders(bridges), maxLineBytes)) ||
      streamOrExport(isCompressed(name) ? Readable.from(unpack(name)) : createReadStream(name), name);
  }
  if (/[./\\]/.test(name)) throw new SetupError(`cannot replay ${name}: there is no such file`);
  try {
    const db = openForReading(home);
    const log = logOf(db, findRun(db, name));
    return async () => log;
  } catch (error) {
    throw new SetupError(`cannot replay ${name}: there is no such file, and ${messageOf(error)}`, { cause: error });
  }
}

async function streamOrExport(stream: Readable, name: string): Promise<Recording | RunLog> {
  const chunks = stream[Symbol.asyncIterator]() as AsyncIterableIterator<Buffer>;
  const first = await chunks.next();
  const head = first.done ? Buffer.alloc(0) : first.value;
  async function* all(): AsyncGenerator<Buffer> {
    try {
      yield head;
      yield* chunks;
    } finally {
      stream.destroy();
    }
  }
  const [firstLine = ''] = decodeText(head).trimStart().split('\n', 1);
  if (!isExport(firstLine)) return { stream: Readable.from(all()) };
  return readExport(await readStreamText(all(), name, INPUT_LIMITS.runExport));
}
