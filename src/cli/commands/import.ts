import { existsSync } from 'node:fs';
import type { ImportResult } from '../../history/import/import-logs.js';
import { withheldNotice } from '../../settings/withheld.js';
import { SetupError } from '../../system/setup-error.js';
import { plainLine } from '../../system/text/plain-text.js';
import { formatCount, plural } from '../../system/text/units.js';
import { defineCommand } from '../command.js';
import { settingsFrom, TRUST_OPTION } from '../flags.js';
import { JSON_OPTION, note, print, printJson } from '../output.js';
import { LOGGING_BRIDGES, readLogs, usualLogFolders } from '../read-logs.js';

export default defineCommand({
  usage: ['[PATH...] [OPTIONS]'],
  words: { min: 0, max: Number.POSITIVE_INFINITY },
  options: (parser) =>
    parser
      .options({
        reread: {
          type: 'boolean',
          default: false,
          describe: 'Read every log from its start, as after setting a price',
        },
        ...JSON_OPTION,
        ...TRUST_OPTION,
      })
      .epilogue("With no PATH it reads the agents' usual folders. Run it as often as you like: nothing counts twice."),
  async run(flags, { words, afterDashes }) {
    const loaded = await settingsFrom(flags);
    const notice = withheldNotice(loaded);
    if (notice) note(`warning: ${notice}`);
    const given = [...words, ...afterDashes];
    const missing = given.find((path) => !existsSync(path));
    if (missing !== undefined) throw new SetupError(`cannot import ${missing}: there is no such file or folder`);
    const searched = given.length > 0 ? given : usualLogFolders();

    const result = await readLogs(loaded, searched, flags.reread);
    if (flags.json) printJson(result);
    else if (result.files.found === 0) print(plainLine(`No logs in ${searched.join(', ')}. Name a file or a folder.`));
    else print(resultLines(result).join('\n'));
    return result.failures.length > 0 ? 1 : undefined;
  },
});

function resultLines({ files, requests, unread_lines }: ImportResult): string[] {
  const agents = LOGGING_BRIDGES.map(({ name }) => name);
  const unchanged = files.unchanged > 0 ? ` (${formatCount(files.unchanged)} unchanged)` : '';
  return [
    `Imported ${plural(requests.added, 'new request')} from ${plural(files.read, 'log')}${unchanged}.`,
    requests.known > 0 && `Counted before, in a run or another log: ${plural(requests.known, 'request')}.`,
    files.without_usage > 0 && `No usage is recorded in ${plural(files.without_usage, 'log')}.`,
    files.only_totals > 0 && `Only a total, and no single request, is recorded in ${plural(files.only_totals, 'log')}.`,
    files.not_understood > 0 &&
      `Skipped ${plural(files.not_understood, 'file')}: not a log of any of these: ${agents.join(', ')}.`,
    unread_lines > 0 && `Skipped ${plural(unread_lines, 'line')}: not JSON, or over runtime.max_line_bytes.`,
    requests.added > 0 && 'See where the money went with `aac report`.',
  ].filter((line) => typeof line === 'string');
}
