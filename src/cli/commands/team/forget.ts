import { teamDatabase } from '../../../runs/team/database/connection.js';
import { FORGOTTEN, withdrawExperience } from '../../../runs/team/uploads/experiences.js';
import { SetupError } from '../../../system/setup-error.js';
import { plainLine } from '../../../system/text/plain-text.js';
import { defineCommand } from '../../command.js';
import { settingsFrom, TRUST_OPTION } from '../../flags.js';
import { print } from '../../output.js';

export default defineCommand({
  usage: ['EXPERIENCE'],
  words: { min: 1, max: 1 },
  options: (parser) => parser.options(TRUST_OPTION),
  async run(flags, { words: [name = ''] }) {
    const team = teamDatabase({ ...(await settingsFrom(flags)), env: process.env });
    const query = "SELECT id FROM aac.experiences WHERE $1 <> '' AND starts_with(id, $1) LIMIT 2";
    const [found, other] = await team.query<{ id: string }>(query, [name]);
    if (found === undefined) throw new SetupError(`the team has no experience ${name}`);
    if (other !== undefined) throw new SetupError(`several experiences start with ${name}; give more of the ID`);
    await withdrawExperience(team, found.id, FORGOTTEN);
    return print(
      `Withdrew ${plainLine(found.id)}. Machines that have a copy retire it before their next task for that goal.`,
    );
  },
});
