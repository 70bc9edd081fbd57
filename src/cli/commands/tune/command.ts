import { quote } from 'shlex';
import { readTime } from '../../../history/reports/read-time.js';
import { saveProposals } from '../../../history/tuning/records.js';
import { achievedIn } from '../../../history/tuning/self-check.js';
import { tuningText } from '../../../history/tuning/terminal-text.js';
import { harnessesTunedByHand, tunableHarnesses, tune, usualStart } from '../../../history/tuning/tune.js';
import { CONSENT_OPTIONS } from '../../../setup/changes/consent.js';
import { messageOf, SetupError } from '../../../system/setup-error.js';
import { defineCommand } from '../../command.js';
import { contextFrom, TRUST_OPTION, textFlag } from '../../flags.js';
import { note, print, printJson, say } from '../../output.js';
import { catchUp } from '../../read-logs.js';
import { openWithSizes } from '../../sized-history.js';
import { applyTuning, undoTuning } from './change.js';

const CONSENT = ['yes', 'approve', 'dry-run'] as const;

export default defineCommand({
  usage: ['[HARNESS...] [OPTIONS]'],
  words: { min: 0, max: Number.POSITIVE_INFINITY },
  options: (parser) =>
    parser
      .options({
        since: textFlag('A local day or time, or an age such as 90d [default: 30d, or all if those are empty]'),
        apply: { type: 'boolean', describe: "Write the proposed settings into each harness's own file" },
        undo: { type: 'boolean', describe: 'Take back what --apply wrote' },
        ...CONSENT_OPTIONS,
        ...TRUST_OPTION,
      })
      .example('aac tune', 'See which settings would have saved how much')
      .example('aac tune claude --apply', ''),
  async run(flags, { words }) {
    if (flags.apply && flags.undo) throw new SetupError('give --apply or --undo, not both');
    const stray = flags.apply || flags.undo ? undefined : CONSENT.find((name) => flags[name]);
    if (stray) throw new SetupError(`--${stray} goes with --apply or --undo`);
    const now = Date.now();
    const givenSince = flags.since === undefined ? undefined : readTime('--since', flags.since, now);
    const context = await contextFrom(flags, { stored: false });
    const tunable = [
      ...(await tunableHarnesses(context.bridges, context.env)),
      ...harnessesTunedByHand(context.bridges),
    ];
    const names = tunable.map(({ name }) => name);
    const stranger = words.find((word) => !names.includes(word));
    if (stranger !== undefined) throw new SetupError(`cannot tune "${stranger}"; use one of ${names.join(', ')}`);
    const isChosen = (name: string): boolean => words.length === 0 || words.includes(name);

    if (!flags.undo) await catchUp(context);
    const db = openWithSizes(context);
    const since = givenSince ?? usualStart(db, now);
    if (flags.undo) return undoTuning(db, isChosen, flags);
    const chosen = tunable.filter(({ name }) => isChosen(name));
    const harnesses = tune(db, chosen, since, context.prices);
    const achieved = achievedIn(db, {}, context.prices).filter(({ harness }) => isChosen(harness));
    const report = { since, harnesses, achieved };
    try {
      saveProposals(db, harnesses);
    } catch (error) {
      note(`warning: --tuned will not know of this result: ${messageOf(error)}`);
    }
    if (!flags.json) print(tuningText(report));
    if (flags.apply) return applyTuning(db, report, { bridges: context.bridges, harnesses: chosen }, flags);
    if (flags.json) return printJson(report);
    if (harnesses.every(({ reason, by_hand }) => reason || by_hand)) return undefined;
    const again = ['aac tune', ...words, ...(flags.since ? ['--since', quote(flags.since)] : [])].join(' ');
    return say(`\nSet them with \`${again} --apply\`.\nTo try them on one run first, use \`aac proxy --tuned\`.`);
  },
});
