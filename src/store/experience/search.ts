import type { Database } from '../database.js';
import { getExperience, type ListedExperience, toListed } from './queries.js';
import { similarGoals } from './similar.js';

const MIN_COVERAGE = 0.3;

/** Live experiences of a repository for any text, best first. `score` is the share of the text's words in the goal. */
export function searchExperiences(
  db: Database,
  { repository, text, limit = 10 }: { repository: string; text: string; limit?: number },
): (ListedExperience & { score: number })[] {
  return similarGoals(db, { repository, goal: text })
    .filter(({ coverage }) => coverage >= MIN_COVERAGE)
    .sort((a, b) => b.coverage - a.coverage)
    .slice(0, limit)
    .flatMap(({ id, coverage }) => {
      const found = getExperience(db, id);
      return found ? [{ ...toListed(found), score: coverage }] : [];
    });
}
