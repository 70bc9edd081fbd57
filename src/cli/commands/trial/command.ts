import { messageOf } from '../../../system/setup-error.js';
import { defineCommand } from '../../command.js';
import { printJson } from '../../output.js';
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
  run(flags, { afterDashes }) {
    if (flags.last || flags.diff !== undefined) return showStored(flags);
    return start(flags, afterDashes).catch((error) => {
      // A program that reads the plan finds `tasks` whatever happens.
      if (flags['dry-run'] && flags.json) printJson({ tasks: [], reason: messageOf(error) });
      throw error;
    });
  },
});
