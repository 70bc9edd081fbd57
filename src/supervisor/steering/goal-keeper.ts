import type { Decision } from '../../../protocol/decision.js';
import { GOAL_REMINDER } from '../../controller/compaction.js';
import type { Run } from '../loop/run.js';

/** A prompt with a whole log piped into it must not fill the context again. */
const MAX_CHARACTERS = 8000;

/**
 * Adds the user's own words to a decision that puts the goal back. The controller and the log have only a preview of
 * them, so they are kept here, in memory.
 */
export function createGoalKeeper(run: Run): (decision: Decision) => Decision {
  let first: string | undefined;
  let latest: string | undefined;
  if (run.state.config.tuned === undefined) return (decision) => decision;
  run.watch({
    name: 'keeper of the goal',
    logged({ source }) {
      if (source?.type !== 'goal' || (source.conversation ?? run.state.mainId) !== run.state.mainId) return;
      latest = shortened(source.text);
      first ??= latest;
    },
  });
  return (decision) => {
    if (decision.action !== 'COMPACT' && decision.message !== GOAL_REMINDER) return decision;
    if (first === undefined) return decision;
    const prompts = first === latest ? [first] : [first, 'Their latest prompt:', latest];
    return { ...decision, message: [decision.message ?? GOAL_REMINDER, ...prompts].join('\n\n') };
  };
}

function shortened(text: string): string {
  const characters = [...text];
  if (characters.length > MAX_CHARACTERS)
    characters.splice(MAX_CHARACTERS / 2, characters.length - MAX_CHARACTERS, '\n[...]\n');
  return characters.join('');
}
