import { SetupError } from '../../../system/setup-error.js';
import { plainLine } from '../../../system/text/plain-text.js';
import { shortId } from '../../../system/text/summary-text.js';
import { plural } from '../../../system/text/units.js';
import { undoResult } from '../../../tasks/undo.js';
import { contextFrom } from '../../flags.js';
import { note, printJson } from '../../output.js';
import type { RunFlags } from './options.js';

const EXIT_CONFLICT = 1;
const START_WORK: readonly (keyof RunFlags)[] = ['resume', 'tasks', 'goal-file', 'dry-run'];

export async function undo(name: string, goal: string | undefined, flags: RunFlags): Promise<number> {
  const other = goal === undefined ? START_WORK.filter((flag) => flags[flag]).map((flag) => `--${flag}`)[0] : 'a goal';
  if (other !== undefined) throw new SetupError(`--undo and ${other} cannot be used together`);
  const outcome = await undoResult(await contextFrom({ trust: flags.trust }, { stored: true }), name);
  const { task, project, undone, changed_files, conflicts, warnings } = outcome;
  if (flags.json) printJson(outcome);
  for (const warning of warnings) note(`warning: ${warning}`);
  const line = undone
    ? `took back task ${shortId(task)}: ${plural(changed_files.length, 'file')} restored in ${project}`
    : `task ${shortId(task)} was not taken back, and no file was changed: it conflicts with later edits of ${conflicts.join(', ')}`;
  if (!undone || !flags.quiet) note(plainLine(line));
  return undone ? 0 : EXIT_CONFLICT;
}
