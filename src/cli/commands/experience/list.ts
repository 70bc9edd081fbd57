import { wholeNumber } from '../../../settings/quantities.js';
import { stateOf } from '../../../store/experience/describe.js';
import { type ListedExperience, listExperiences } from '../../../store/experience/queries.js';
import { searchExperiences } from '../../../store/experience/search.js';
import { SetupError } from '../../../system/setup-error.js';
import { shortId } from '../../../system/text/summary-text.js';
import { type Column, formatTable } from '../../../system/text/table.js';
import { formatTime } from '../../../system/text/units.js';
import { defineCommand } from '../../command.js';
import { readFlag, textFlag } from '../../flag-values.js';
import { JSON_OPTION, print, printJson } from '../../output.js';
import { openExperience, repositoryIn, SCOPE_OPTION } from './scope.js';

const DEFAULT_COUNT = 20;

const COLUMNS: Column<ListedExperience>[] = [
  { title: 'ID', cell: ({ id }) => shortId(id) },
  { title: 'STORED', cell: ({ created_at }) => formatTime(created_at).slice(0, 10) },
  { title: 'KIND', cell: stateOf },
  { title: 'USES', align: 'right', cell: ({ uses }) => String(uses) },
  { title: 'GOAL', maxWidth: 42, cell: ({ goal }) => goal },
];
const REPOSITORY: Column<ListedExperience> = { title: 'REPOSITORY', cell: ({ repository }) => repository };

export default defineCommand({
  usage: ['[WORDS...] [OPTIONS]'],
  words: { min: 0, max: Number.POSITIVE_INFINITY },
  options: (parser) =>
    parser.options({ n: textFlag(`How many to list [default: ${DEFAULT_COUNT}]`), ...SCOPE_OPTION, ...JSON_OPTION }),
  async run(flags, { words }) {
    const limit = readFlag('-n', wholeNumber, flags.n) ?? DEFAULT_COUNT;
    const found = find(repositoryIn(flags), words.join(' '), limit + 1);
    const experiences = found.slice(0, limit);
    if (flags.json) return printJson({ experiences });
    if (found.length === 0 && words.length > 0) return print('No goal in this repository is like that.');
    if (found.length === 0) {
      return print(
        `No experience${flags.allProjects ? '' : ' in this repository'} yet. \`aac run\` stores what it verifies.`,
      );
    }
    const table = formatTable(flags.allProjects ? [...COLUMNS, REPOSITORY] : COLUMNS, experiences);
    return print(found.length > limit ? `${table}\n\nThere are more; raise -n to see them.` : table);
  },
});

function find(repository: string | undefined, text: string, limit: number): ListedExperience[] {
  if (text === '') return listExperiences(openExperience(), { repository, limit });
  if (repository === undefined) throw new SetupError('words search one repository; leave out --all-projects');
  return searchExperiences(openExperience(), { repository, text, limit });
}
