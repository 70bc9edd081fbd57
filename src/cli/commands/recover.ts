import { dataFolder } from '../../settings/home.js';
import { ask } from '../../setup/changes/consent.js';
import { findJournal, type Journal, sideOf } from '../../setup/changes/journal.js';
import { type Recovery, recover } from '../../setup/changes/recover.js';
import { SetupError } from '../../system/setup-error.js';
import { plainText } from '../../system/text/plain-text.js';
import { defineCommand } from '../command.js';
import { JSON_OPTION, print, printJson } from '../output.js';

const STATES = { before: 'pending', after: 'done   ', edited: 'edited ' };

export default defineCommand({
  usage: ['[--finish | --undo]'],
  options: (parser) =>
    parser
      .options({
        finish: { type: 'boolean', describe: 'Make the rest of the changes' },
        undo: { type: 'boolean', describe: 'Put back what was there before' },
        ...JSON_OPTION,
      })
      .conflicts('finish', 'undo'),
  async run(flags) {
    const home = dataFolder(process.env);
    const journal = findJournal(home);
    if (!journal) return flags.json ? printJson({ status: 'nothing' }) : print('Nothing to recover.');
    const how = flags.finish ? 'finish' : flags.undo ? 'undo' : await choose(journal, flags.json);
    const { owner, skipped } = recover(home, how) ?? { owner: journal.owner, skipped: [] };
    const status = how === 'finish' ? 'finished' : 'undone';
    if (flags.json) return printJson({ status, owner, skipped });
    const left = skipped.map((path) => `${path} was edited in the meantime and is left as it is.`);
    return print(plainText([`The change (${owner}) is ${status}.`, ...left].join('\n')));
  },
});

async function choose({ owner, steps }: Journal, json: boolean): Promise<Recovery> {
  if (!json) {
    const files = steps.slice(0, -1).map((step) => `  ${STATES[sideOf(step) ?? 'edited']}  ${step.target}`);
    print(plainText([`An unfinished change (${owner}):`, ...files].join('\n')));
  }
  const canAsk = !json && process.stdin.isTTY && process.stdout.isTTY;
  const answer = canAsk ? await ask('Finish it or undo it? [f/u] ', process) : '';
  const how = (['finish', 'undo'] as const).find((word) => answer !== '' && word.startsWith(answer));
  if (!how) throw new SetupError('nothing was changed; choose --finish or --undo');
  return how;
}
