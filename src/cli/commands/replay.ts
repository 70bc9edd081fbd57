import { createReadStream, statSync } from 'node:fs';
import * as z from 'zod';
import type { Summary } from '../../../protocol/summary.js';
import { messageOf, SetupError } from '../../errors/setup-error.js';
import { bridgeNamed } from '../../runs/bridges.js';
import { createRun } from '../../runs/open-run.js';
import { createReplayHistory } from '../../runs/replay-history.js';
import { summaryFile } from '../../runs/summary-file.js';
import { withheldNotice } from '../../settings/load.js';
import { replayStream } from '../../supervisor/transports/replay.js';
import { plainLine } from '../../text/plain-text.js';
import { summaryLines } from '../../text/summary-text.js';
import { openDisplay } from '../../view/open-display.js';
import { defineCommand } from '../command.js';
import { contextFrom, LIMIT_OPTIONS, ROUTING_OPTIONS, readFlag, TRUST_OPTION, textFlag } from '../flags.js';
import { JSON_OPTION, note, print, printJson } from '../output.js';

const speedSchema = z.preprocess((text) => Number(String(text).replace(/x$/, '')), z.number().positive());

export default defineCommand({
  usage: ['FILE... [OPTIONS]'],
  words: { min: 1, max: Number.POSITIVE_INFINITY },
  options: (parser) =>
    parser
      .options({
        ...LIMIT_OPTIONS,
        ...ROUTING_OPTIONS,
        speed: textFlag('Play in the live view at this multiple of the recorded pace'),
        bridge: textFlag('The format of the files, instead of detecting it'),
        summary: textFlag('Write the summaries to this file, as JSON'),
        ...JSON_OPTION,
        ...TRUST_OPTION,
      })
      .epilogue(
        "A file is a recording from --record, an agent's output or a harness's log; - is stdin. Nothing is added to the ledger.",
      ),
  async run(flags, { words, afterDashes }) {
    const files = [...words, ...afterDashes];
    const speed = readFlag('--speed', speedSchema, flags.speed);
    const context = await contextFrom(flags, { stored: false });
    const { bridges, settings } = context;
    const bridge = flags.bridge === undefined ? undefined : bridgeNamed(bridges, flags.bridge);
    for (const file of files) assertReadable(file);
    const summaries = flags.summary === undefined ? undefined : summaryFile(flags.summary);
    const history = createReplayHistory();
    const notice = withheldNotice(context);
    if (notice) note(`warning: ${notice}`);

    for (const file of files) {
      const run = createRun(context, { findBaseline: history.findBaseline });
      if (summaries) run.watch(summaries);
      const isShown = speed !== undefined && !flags.json;
      if (isShown) (await openDisplay(run, { view: true, quiet: false, title: `replay of ${file}` })).open?.();
      else run.watch({ name: 'view', warned: (message) => note(plainLine(`warning: ${file}: ${message}`)) });
      run.start();
      const source = file === '-' ? process.stdin : createReadStream(file);
      const options = { bridges, bridge, speed, maxLineBytes: settings.runtime.max_line_bytes };
      const ending = await replayStream(run, source, options).catch((error) => {
        throw new SetupError(`cannot replay ${file}: ${messageOf(error)}`);
      });
      const summary = await run.finish(ending);
      history.add(run);
      if (flags.json) printJson({ ...summary, file });
      else if (!isShown) printSummary(file, summary);
    }
    return undefined;
  },
});

function assertReadable(file: string): void {
  const found = file === '-' || statSync(file, { throwIfNoEntry: false });
  if (!found) throw new SetupError(`cannot replay ${file}: there is no such file`);
  if (found !== true && found.isDirectory()) throw new SetupError(`cannot replay ${file}: it is a folder`);
}

function printSummary(file: string, summary: Summary): void {
  const actions = Object.entries(summary.decisions.by_action).map(([action, count]) => `${action} ${count}`);
  print([plainLine(file), ...summaryLines(summary), ...(actions.length > 0 ? [actions.join(', ')] : [])].join('\n  '));
}
