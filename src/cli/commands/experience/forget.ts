import { findExperience, listExperiences } from '../../../store/experience/queries.js';
import { forget } from '../../../store/experience/write.js';
import { SetupError } from '../../../system/setup-error.js';
import { plural } from '../../../system/text/units.js';
import { defineCommand } from '../../command.js';
import { JSON_OPTION, print, printJson } from '../../output.js';
import { openExperience, repositoryIn, SCOPE_OPTION } from './scope.js';

export default defineCommand({
  usage: ['ID... [OPTIONS]', '--all|--retired [OPTIONS]'],
  words: { min: 0, max: Number.POSITIVE_INFINITY },
  options: (parser) =>
    parser.options({
      all: { type: 'boolean', default: false, describe: 'All of this repository' },
      retired: { type: 'boolean', default: false, describe: 'Those whose reuse has failed' },
      ...SCOPE_OPTION,
      ...JSON_OPTION,
    }),
  async run(flags, { words }) {
    if ([words.length > 0, flags.all, flags.retired].filter(Boolean).length !== 1) {
      throw new SetupError('say what to forget with one of: IDs, --all, --retired');
    }
    const db = openExperience();
    const chosen =
      words.length > 0
        ? words.map((name) => findExperience(db, name))
        : listExperiences(db, { repository: repositoryIn(flags) }).filter(
            (one) => flags.all || one.retired_at !== null,
          );
    const forgotten = [...new Set(chosen.map(({ id }) => id))];
    forget(db, forgotten);
    return flags.json ? printJson({ forgotten }) : print(`Forgot ${plural(forgotten.length, 'experience')}.`);
  },
});
