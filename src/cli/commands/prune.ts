import { bytes, duration } from '../../settings/quantities.js';
import { withheldNotice } from '../../settings/withheld.js';
import { ledgerPath, openForReading } from '../../store/database.js';
import { type Pruned, prune } from '../../store/retention/prune.js';
import { TASKS_SCHEMA } from '../../store/task-records/schema.js';
import { messageOf, SetupError } from '../../system/setup-error.js';
import { formatCompact, plural } from '../../system/text/units.js';
import { defineCommand } from '../command.js';
import { readFlag, settingsFrom, TRUST_OPTION, textFlag } from '../flags.js';
import { JSON_OPTION, note, print, printJson } from '../output.js';

const DEFAULT_AGE = '30d';

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) =>
    parser
      .options({
        'max-age': textFlag('Prune runs that ended longer ago, such as 7d'),
        'max-size': textFlag('Prune the oldest runs until the store is this small, such as 200MB'),
        ...JSON_OPTION,
        ...TRUST_OPTION,
      })
      .epilogue(
        `With neither, the retention setting holds, or else ${DEFAULT_AGE}. A pruned run keeps its summary and its spend, but cannot be explained or replayed.`,
      ),
  async run(flags) {
    const loaded = await settingsFrom(flags);
    const notice = withheldNotice(loaded);
    if (notice) note(`warning: ${notice}`);
    const asked = {
      max_age: readFlag('--max-age', duration, flags.maxAge),
      max_size: readFlag('--max-size', bytes, flags.maxSize),
    };
    const chosen = [asked, loaded.settings.retention].find(({ max_age, max_size }) => max_age ?? max_size);
    const db = openForReading(loaded.home, TASKS_SCHEMA);
    try {
      const result = prune(db, chosen ?? { max_age: duration.parse(DEFAULT_AGE) }, Date.now());
      return flags.json ? printJson(result) : print(resultText(result));
    } catch (error) {
      throw new SetupError(`cannot prune the store ${ledgerPath(loaded.home)}: ${messageOf(error)}`, { cause: error });
    } finally {
      db.close();
    }
  },
});

function resultText({ runs, bytes_before, bytes_after, over_size }: Pruned): string {
  const [before, after] = [bytes_before, bytes_after].map((size) => `${formatCompact(size)}B`);
  const done =
    runs === 0
      ? `Nothing to prune; the store is ${after}.`
      : `Pruned ${plural(runs, 'run')}; the store went from ${before} to ${after}.`;
  return over_size ? `${done} That is over the limit, but the rest is totals and runs under way.` : done;
}
