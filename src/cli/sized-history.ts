import type { TunedValues } from '../../protocol/tuning.js';
import { IMPORT_SCHEMA } from '../history/import/bookmarks.js';
import { fillSizes } from '../history/import/fill-sizes.js';
import { savedProposals, TUNING_SCHEMA } from '../history/tuning/records.js';
import { tunableHarnesses, tune, USUAL_PERIOD_MS } from '../history/tuning/tune.js';
import type { RunContext } from '../runs/context.js';
import { type Database, openForReading } from '../store/database.js';
import { messageOf } from '../system/setup-error.js';
import { note } from './output.js';

type History = Pick<RunContext, 'home' | 'settings' | 'bridges' | 'prices'>;

/** The store, once the logs that were imported without their sizes have been read for them. */
export function openWithSizes({ home, settings, bridges, prices }: History): Database {
  const db = openForReading(home, IMPORT_SCHEMA, TUNING_SCHEMA);
  fillSizes(db, { bridges, prices, maxLineBytes: settings.runtime.max_line_bytes });
  return db;
}

/** For `--tuned`: what `aac tune` last proposed for each harness, or else what it would propose now. */
export async function tunedValues({ home, bridges, prices, env }: RunContext): Promise<Record<string, TunedValues>> {
  let db: Database | undefined;
  try {
    db = openForReading(home, TUNING_SCHEMA);
    const values = savedProposals(db);
    const others = await tunableHarnesses(
      bridges.filter(({ name }) => !(name in values)),
      env,
    );
    for (const { harness, reason, settings, models } of tune(db, others, Date.now() - USUAL_PERIOD_MS, prices)) {
      if (reason === undefined) values[harness] = { settings, models };
    }
    return values;
  } catch (error) {
    // The agent must start whatever state the store is in.
    note(`warning: --tuned cannot read the history: ${messageOf(error)}`);
    return {};
  } finally {
    db?.close();
  }
}
