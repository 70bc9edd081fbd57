import { appendFileSync, writeFileSync } from 'node:fs';
import { csvOf } from '../../../history/reports/formats.js';
import { SETTINGS_FILE } from '../../../settings/load.js';
import type { LoadedSettings } from '../../../settings/loaded.js';
import { writeLadder } from '../../../settings/write-ladder.js';
import { ask } from '../../../setup/changes/consent.js';
import { openForReading } from '../../../store/database.js';
import { listTrials, triesOf } from '../../../store/trial-records/tries.js';
import { repositoryOf } from '../../../system/repository.js';
import { messageOf, SetupError } from '../../../system/setup-error.js';
import { plainLine } from '../../../system/text/plain-text.js';
import { plural } from '../../../system/text/units.js';
import { type Answer, answerOf, outcomeRows } from '../../../tasks/trials/answer/answer.js';
import { answerText } from '../../../tasks/trials/answer/answer-text.js';
import { diffsText, storedDiffs, withRealFix } from '../../../tasks/trials/answer/diffs.js';
import { settingsFrom } from '../../flags.js';
import { note, print, printJson } from '../../output.js';
import type { TrialFlags } from './options.js';

/** For `--last` and `--diff`. */
export async function showStored(flags: TrialFlags): Promise<undefined> {
  const loaded = await settingsFrom(flags);
  const db = openForReading(loaded.home);
  try {
    const [trial] = listTrials(db, repositoryOf(process.cwd()).identity);
    if (!trial) throw new SetupError('this repository has had no trial yet; start with `aac trial --dry-run`');
    if (flags.diff === undefined) return await report(loaded, answerOf(trial, triesOf(db, trial)), flags);
    const diffs = await withRealFix(storedDiffs(db, trial, flags.diff), process.env);
    return flags.json ? printJson(diffs) : print(diffsText(diffs));
  } finally {
    db.close();
  }
}

/** `ending` is how this process's part of the trial ended. */
export async function report(
  loaded: LoadedSettings,
  answer: Answer,
  flags: TrialFlags,
  ending = {},
): Promise<undefined> {
  if (flags.json) printJson({ ...answer, ...ending });
  else print(answerText(answer));
  if (flags.outcomes !== undefined) writeOutcomes(flags.outcomes, answer);
  await offerLadder(loaded, answer, flags);
}

/** So that a bad path is refused before any spend. */
export function checkOutcomesFile(path: string | undefined): void {
  try {
    if (path !== undefined) appendFileSync(path, '');
  } catch (error) {
    throw new SetupError(`--outcomes ${path}: ${messageOf(error)}`);
  }
}

/** Absent where nobody can be asked. */
export async function agrees(question: string, { json }: TrialFlags): Promise<boolean | undefined> {
  if (json || !process.stdin.isTTY || !process.stderr.isTTY) return undefined;
  return /^y(es)?$/.test(await ask(`${question} [y/N] `, { stdin: process.stdin, stdout: process.stderr }));
}

function writeOutcomes(path: string, answer: Answer): void {
  checkOutcomesFile(path);
  const rows = outcomeRows(answer);
  const records = rows.map((row) => ({ ...row, resolved: String(row.resolved) }));
  writeFileSync(path, `${csvOf(records, ['task_id', 'model', 'resolved', 'cost_usd'])}\n`);
  const unpriced = answer.paired - rows.length / answer.models.length;
  if (unpriced > 0)
    note(`--outcomes: ${plural(unpriced, 'task')} left out for an unknown cost; set prices: in aac.yaml`);
}

async function offerLadder(
  loaded: LoadedSettings,
  { ladder: advice, models }: Answer,
  flags: TrialFlags,
): Promise<void> {
  const { verdict, ladder } = advice;
  if (verdict === 'too_little_data') return flags.write ? note('--write: there is no ladder to write yet') : undefined;
  if (loaded.settings.models.map(({ id }) => id).join() === ladder.join())
    return note(`that is the ladder in your ${SETTINGS_FILE} already`);
  const isWanted =
    flags.write || (flags.yes ? undefined : await agrees(`Write that ladder to ${SETTINGS_FILE}?`, flags));
  if (!isWanted) return note(`\`aac trial --last --write\` writes that ladder to ${SETTINGS_FILE}`);
  const agent = models.find(({ agent, rung }) => ladder.includes(rung) && !rung.startsWith(`${agent}:`))?.agent;
  // A rung that is only an agent's name stands for its default model.
  const rungs = ladder.map((rung) => (models.some((each) => each.agent === rung) ? `${rung}:` : rung));
  note(plainLine(`wrote the ladder to ${writeLadder(loaded, process.cwd(), rungs, agent)}`));
}
