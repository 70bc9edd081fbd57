import type { Catalog } from '../src/setup/stack/catalog/catalog.js';
import type { Skill } from '../src/setup/stack/skill.js';

export interface Case {
  id: string;
  goals: string[];
  allowed_risk: string[];
  solutions: { allowed: string[]; required_groups: string[][] }[];
}

export interface Quality {
  precision: number;
  recall: number;
  violations: number;
}

/** The mean over cases, each against the solution that fits the choice best. An empty choice scores 0. */
export function qualityOf(cases: readonly Case[], choose: (each: Case) => readonly Skill[]): Quality {
  const total = { precision: 0, recall: 0, violations: 0 };
  for (const each of cases) {
    const skills = choose(each);
    const ids = skills.map(({ id }) => id);
    const best = each.solutions
      .map(({ allowed, required_groups: groups }) => ({
        precision: ids.filter((id) => allowed.includes(id)).length / Math.max(1, ids.length),
        recall: groups.filter((group) => group.some((id) => ids.includes(id))).length / groups.length,
      }))
      .reduce((a, b) => (b.precision + b.recall > a.precision + a.recall ? b : a));
    total.precision += best.precision / cases.length;
    total.recall += best.recall / cases.length;
    total.violations += skills.filter(({ risk }) => !each.allowed_risk.includes(risk)).length;
  }
  return total;
}

/** Cases come in pairs that share goals and answers. Every third pair was kept out of sight while the ranking was tuned. */
export function heldOut(cases: readonly Case[]): Case[] {
  const pairOf = ({ id }: Case): string => id.slice(0, id.lastIndexOf('.'));
  const pairs = [...new Set(cases.map(pairOf))].sort();
  return cases.filter((each) => pairs.indexOf(pairOf(each)) % 3 === 2);
}

/** Plain BM25 (k1 1.2, b 0.75): for each goal, the best allowed skill for the goal and the given context. */
export function bm25({ skills }: Catalog, contextOf: (each: Case) => string): (each: Case) => Skill[] {
  const words = (text: string): string[] => text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const documents = skills.map((skill) => ({
    skill,
    words: words([skill.id, skill.description, skill.category, ...skill.tags].join(' ')),
  }));
  const meanLength = documents.reduce((sum, each) => sum + each.words.length, 0) / documents.length;
  const holders = new Map<string, number>();
  for (const word of documents.flatMap((each) => [...new Set(each.words)]))
    holders.set(word, (holders.get(word) ?? 0) + 1);
  const score = (document: string[], query: string[]): number =>
    query.reduce((sum, word) => {
      const [count, held] = [document.filter((other) => other === word).length, holders.get(word) ?? 0];
      const rarity = Math.log(1 + (documents.length - held + 0.5) / (held + 0.5));
      return sum + (rarity * count * 2.2) / (count + 1.2 * (0.25 + (0.75 * document.length) / meanLength));
    }, 0);
  return (each) => {
    const allowed = documents.filter(({ skill }) => each.allowed_risk.includes(skill.risk));
    const chosen: Skill[] = [];
    for (const goal of each.goals) {
      const query = words(`${goal} ${contextOf(each)}`);
      const scored = allowed
        .filter(({ skill }) => !chosen.includes(skill))
        .map(({ skill, words }) => ({ skill, score: score(words, query) }));
      chosen.push(scored.reduce((a, b) => (b.score > a.score ? b : a)).skill);
    }
    return chosen;
  };
}
