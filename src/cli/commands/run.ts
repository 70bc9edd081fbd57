import { resolve } from 'node:path';
import { summaryFile } from '../../runs/summary-file.js';
import { SetupError } from '../../system/setup-error.js';
import { defineCommand } from '../command.js';
import { RUN_OPTIONS } from './run/options.js';
import { resume } from './run/resume.js';
import { start } from './run/start.js';
import { undo } from './run/undo.js';

export default defineCommand({
  usage: [
    'GOAL --agent NAME --verify COMMAND [OPTIONS] [-- AGENT_ARGS...]',
    'GOAL --workflow NAME|FILE [OPTIONS]',
    '--tasks FILE [--jobs N] [OPTIONS]',
    '--resume ID [--answer TEXT]',
    '--undo ID',
  ],
  words: { min: 0, max: 1 },
  options: (parser) =>
    parser
      .options(RUN_OPTIONS)
      .example('aac run "Fix the failing test" --agent claude --models haiku,opus --verify "npm test"', ''),
  async run(flags, { words: [goal], afterDashes }) {
    if (flags.undo !== undefined) return undo(flags.undo, goal, flags);
    if (flags.resume !== undefined && goal !== undefined) throw new SetupError('give a goal or --resume, not both');
    if (flags.resume === undefined && flags.answer !== undefined) throw new SetupError('--answer needs --resume ID');
    if (flags.stage !== undefined && flags.answer === undefined) throw new SetupError('--stage needs --answer');
    const path = flags['dry-run'] ? undefined : flags.summary;
    const output = {
      flags,
      summaryFile: path === undefined ? undefined : summaryFile(resolve(path)),
      reportPath: flags.report && resolve(flags.report),
    };
    return flags.resume === undefined ? start(goal, afterDashes, output) : resume(flags.resume, afterDashes, output);
  },
});
