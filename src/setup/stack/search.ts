import type { Catalog } from './catalog/catalog.js';
import { byScore, share } from './ranking/candidates.js';
import { buildLexicon } from './ranking/lexicon.js';
import { matchesOf, textQuery, weighted } from './ranking/query.js';
import { type SkillSummary, summarize } from './skill.js';

const POINTS = { text: 800, name: 200, exactId: 1000 };

export type Found = SkillSummary & { score: number };

/** The skills that have any of the words, best first, whatever their risk. */
export function search(catalog: Catalog, words: string, limit: number): Found[] {
  const lexicon = buildLexicon(catalog.skills);
  const query = textQuery(lexicon, words);
  const perfect = weighted(query, () => 100);
  return matchesOf(lexicon, query)
    .map(({ entry, match }) => {
      const named = query.filter(({ term }) => entry.name.includes(term)).length;
      const exact = entry.skill.id === words.trim() ? POINTS.exactId : 0;
      const name = share(POINTS.name, named, entry.name.length);
      return { entry, score: share(POINTS.text, match, perfect) + name + exact };
    })
    .sort(byScore)
    .slice(0, limit)
    .map(({ entry, score }) => ({ ...summarize(entry.skill), score }));
}
