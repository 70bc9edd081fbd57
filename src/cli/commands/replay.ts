import * as z from 'zod';
import type { Summary } from '../../../protocol/summary.js';
import { comparisonText } from '../../history/reports/explain-text.js';
import { type Comparison, rerun } from '../../history/reports/rerun.js';
import { bridgeNamed } from '../../runs/bridges.js';
import { createRun } from '../../runs/open-run.js';
import { createReplayHistory } from '../../runs/replay-history.js';
import { summaryFile } from '../../runs/summary-file.js';
import { withheldNotice } from '../../settings/withheld.js';
import type { Ending } from '../../supervisor/loop/summarise.js';
import { replayStream } from '../../supervisor/transports/replay.js';
import { messageOf, SetupError } from '../../system/setup-error.js';
import { plainLine } from '../../system/text/plain-text.js';
import { summaryLines } from '../../system/text/summary-text.js';
import { openDisplay } from '../../view/open-display.js';
import { defineCommand } from '../command.js';
import {
  contextFrom,
  LIMIT_OPTIONS,
  overridesFrom,
  ROUTING_OPTIONS,
  readFlag,
  TRUST_OPTION,
  textFlag,
} from '../flags.js';
import { JSON_OPTION, note, print, printJson } from '../output.js';
import { sourcesNamed } from './replay/sources.js';
import { storedContext } from './replay/stored-context.js';

const speedSchema = z.preprocess((text) => Number(String(text).replace(/x$/, '')), z.number().positive());

export default defineCommand({
  usage: ['FILE... [OPTIONS]', 'RUN... [OPTIONS]'],
  words: { min: 1, max: Number.POSITIVE_INFINITY },
  options: (parser) =>
    parser
      .options({
        ...LIMIT_OPTIONS,
        ...ROUTING_OPTIONS,
        'current-settings': {
          type: 'boolean',
          default: false,
          describe: "Give a stored run today's settings, not its own",
        },
        speed: textFlag('Play in the live view at this multiple of the recorded pace'),
        bridge: textFlag('The format of the files, instead of detecting it'),
        summary: textFlag('Write the summaries to this file, as JSON'),
        ...JSON_OPTION,
        ...TRUST_OPTION,
      })
      .epilogue(
        "A file is a recording from --record, an export, an agent's output or a harness's log; - is stdin. For a stored run or an export it shows where the decisions differ. Nothing is added to the ledger.",
      ),
  async run(flags, { words, afterDashes }) {
    const files = [...words, ...afterDashes];
    const speed = readFlag('--speed', speedSchema, flags.speed);
    const context = await contextFrom(flags, { stored: false });
    const { bridges, settings } = context;
    const maxLineBytes = settings.runtime.max_line_bytes;
    const bridge = flags.bridge === undefined ? undefined : bridgeNamed(bridges, flags.bridge);
    const sources = files.flatMap((file) => sourcesNamed(file, context.home));
    const changes = { ...(await overridesFrom(flags)), currentSettings: flags.currentSettings };
    const summaries = flags.summary === undefined ? undefined : summaryFile(flags.summary);
    const history = createReplayHistory();
    const notice = withheldNotice(context);
    if (notice) note(`warning: ${notice}`);

    for (const { file, open } of sources) {
      const fail = (error: unknown): never => {
        throw new SetupError(`cannot replay ${file}: ${messageOf(error)}`);
      };
      const source = await open(bridge ? [bridge] : bridges, maxLineBytes).catch(fail);
      const used = 'stream' in source ? context : await storedContext(context, source, changes).catch(fail);
      const run = createRun(used, { findBaseline: history.findBaseline });
      if (summaries) run.watch(summaries);
      const isShown = speed !== undefined && !flags.json;
      if (isShown) (await openDisplay(run, { view: true, quiet: false, title: `replay of ${file}` })).open?.();
      else run.watch({ name: 'view', warned: (message) => note(plainLine(`warning: ${file}: ${message}`)) });
      let comparison: Comparison | undefined;
      let ending: Ending;
      if ('stream' in source) {
        run.start();
        const options = { bridges, bridge: source.bridge ?? bridge, speed, maxLineBytes };
        ending = await replayStream(run, source.stream, options).catch(fail);
        Object.assign(run.progress.lines, source.lines);
      } else {
        comparison = await rerun(run, used.config, source, speed).catch(fail);
        ending = source.ending;
      }
      const summary = await run.finish(ending);
      history.add(run);
      if (flags.json) printJson({ ...summary, file, ...comparison });
      else if (!isShown) printSummary(file, summary);
      if (comparison && !flags.json) print(comparisonText(comparison));
    }
    return undefined;
  },
});

function printSummary(file: string, summary: Summary): void {
  const actions = Object.entries(summary.decisions.by_action).map(([action, count]) => `${action} ${count}`);
  print([plainLine(file), ...summaryLines(summary), ...(actions.length > 0 ? [actions.join(', ')] : [])].join('\n  '));
}
