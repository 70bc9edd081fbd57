import * as z from 'zod';
import { search } from '../../../setup/stack/search.js';
import { searchText } from '../../../setup/stack/views.js';
import { defineCommand } from '../../command.js';
import { readFlag, textFlag } from '../../flags.js';
import { JSON_OPTION, print, printJson } from '../../output.js';
import { CATALOG_OPTION, catalogFrom } from './catalog-flags.js';

export default defineCommand({
  usage: ['WORD… [OPTIONS]'],
  words: { min: 1, max: 100 },
  options: (parser) =>
    parser.options({
      ...CATALOG_OPTION,
      n: { ...textFlag('How many to list [default: 10]'), alias: 'limit' },
      ...JSON_OPTION,
    }),
  async run(flags, { words }) {
    const limit = readFlag('-n', z.string().regex(/^[1-9]\d*$/, 'expected a whole number above 0'), flags.n);
    const catalog = await catalogFrom(flags);
    const skills = search(catalog, words.join(' '), Number(limit ?? 10));
    return flags.json ? printJson({ catalog: catalog.digest, skills }) : print(searchText(skills));
  },
});
