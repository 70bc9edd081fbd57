import { recommend } from '../../../setup/stack/recommend.js';
import { recommendationText } from '../../../setup/stack/views.js';
import { defineCommand } from '../../command.js';
import { JSON_OPTION, print, printJson } from '../../output.js';
import { CATALOG_OPTION, catalogFrom, PROFILE_OPTIONS, profileFrom } from './catalog-flags.js';

export default defineCommand({
  usage: ['--goal TEXT… [OPTIONS]', '--profile FILE [OPTIONS]'],
  options: (parser) => parser.options({ ...CATALOG_OPTION, ...PROFILE_OPTIONS, ...JSON_OPTION }),
  async run(flags) {
    const profile = profileFrom(flags, { needsGoals: true });
    const result = recommend(await catalogFrom(flags), profile);
    return flags.json ? printJson(result) : print(recommendationText(result));
  },
});
