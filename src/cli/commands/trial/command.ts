import { defineCommand } from '../../command.js';
import { TRIAL_OPTIONS } from './options.js';
import { showStored } from './report.js';
import { start } from './start.js';

export default defineCommand({
  usage: [
    '--dry-run [OPTIONS]',
    '[--models A,B,C] --max-cost DOLLARS [OPTIONS] [-- AGENT_ARGS...]',
    '--last | --diff COMMIT',
  ],
  options: (parser) =>
    parser
      .options(TRIAL_OPTIONS)
      .conflicts('dry-run', ['last', 'diff', 'outcomes', 'write'])
      .conflicts('again', ['last', 'diff'])
      .example('aac trial --dry-run', 'The tasks in your history, and what trying them would cost')
      .example('aac trial --models haiku,sonnet,opus --max-cost 20', ''),
  run: (flags, { afterDashes }) =>
    flags.last || flags.diff !== undefined ? showStored(flags) : start(flags, afterDashes),
});
