import { listBudgets } from '../../../runs/team/budget/caps.js';
import { teamDatabase } from '../../../runs/team/database/connection.js';
import { openLocalStore } from '../../../runs/team/local-store.js';
import { backlogLines, backlogOf } from '../../../runs/team/uploads/backlog.js';
import { readdress } from '../../../runs/team/uploads/outbox.js';
import { uploadWaiting } from '../../../runs/team/uploads/upload.js';
import { plainLine } from '../../../system/text/plain-text.js';
import { plural } from '../../../system/text/units.js';
import { defineCommand } from '../../command.js';
import { settingsFrom, TRUST_OPTION } from '../../flags.js';
import { JSON_OPTION, note, print, printJson } from '../../output.js';

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) =>
    parser.options({
      all: { type: 'boolean', default: false, describe: 'Also send the runs that were made for another database' },
      ...JSON_OPTION,
      ...TRUST_OPTION,
    }),
  async run(flags) {
    const loaded = await settingsFrom(flags);
    const team = teamDatabase({ ...loaded, env: process.env });
    // A wrong address fails here, even with nothing to send, and before any run is readdressed to it.
    await listBudgets(team);
    const db = openLocalStore(loaded.home);
    if (flags.all) readdress(db, team.name);
    const { uploaded, refused } = await uploadWaiting(db, team);
    for (const refusal of refused) note(plainLine(refusal));
    const backlog = backlogOf(db, team.name);
    if (flags.json) printJson({ uploaded, ...backlog });
    else print([`Uploaded ${plural(uploaded, 'run')}.`, ...backlogLines(backlog)].join('\n'));
    return refused.length > 0 ? 1 : 0;
  },
});
