import { homedir } from 'node:os';
import { buildOverview } from '../history/overview/overview.js';
import { overviewText } from '../history/overview/overview-text.js';
import { REPORT_SCHEMAS } from '../history/reports/report.js';
import { tunableHarnesses } from '../history/tuning/tune.js';
import { openForReading } from '../store/database.js';
import { plainLine } from '../system/text/plain-text.js';
import { contextFrom } from './flags.js';
import { print, say } from './output.js';
import { catchUp, usualLogFolders } from './read-logs.js';

/** `aac` alone, in a terminal. */
export async function showOverview(): Promise<undefined> {
  const context = await contextFrom({}, { stored: false });
  await catchUp(context);
  const db = openForReading(context.home, ...REPORT_SCHEMAS);
  const harnesses = await tunableHarnesses(context.bridges, context.env);
  const overview = buildOverview(db, { ...context, harnesses }, Date.now());
  return overview ? print(overviewText(overview)) : say(nothingFound());
}

function nothingFound(): string {
  const folders = usualLogFolders().map((path) => (path.startsWith(homedir()) ? path.replace(homedir(), '~') : path));
  return [
    "aac found no spend in an agent's log. It looked in:",
    `  ${plainLine(folders.join(', '))}`,
    '',
    '`aac import PATH` reads logs from another place.',
    '`aac demo` shows what aac does, with a scripted agent and no key.',
  ].join('\n');
}
