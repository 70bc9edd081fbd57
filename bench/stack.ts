import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadCatalog } from '../src/setup/stack/catalog/catalog.js';
import { recommend } from '../src/setup/stack/recommend.js';
import { profileSchema } from '../src/setup/stack/schemas.js';
import { bm25, type Case, heldOut, qualityOf } from './stack-quality.js';
import { type Figure, timeInTurn } from './support/figure.js';

const [CATALOG, CASES] = ['../shared/data/skills/catalog.jsonl', '../shared/data/skills/tuning.jsonl'];

export default async function measure(): Promise<Figure[]> {
  if (!existsSync(CATALOG)) {
    console.error(`skipped: there is no ${CATALOG}`);
    return [];
  }
  const catalog = await loadCatalog(CATALOG);
  const lines = readFileSync(CASES, 'utf8').trim().split('\n');
  const cases = lines.map((line): Case => JSON.parse(line));
  const ours = (each: Case) =>
    recommend(catalog, profileSchema.parse(each)).recommended.flatMap(({ id }) => catalog.byId.get(id) ?? []);
  // The baseline gets the whole profile too: with the goal alone it does worse.
  const baseline = bm25(catalog, (each) => {
    const { intent, goals, optional_goals, profile } = profileSchema.parse(each);
    return [intent, goals, optional_goals, Object.values(profile ?? {})].join(' ');
  });
  const figures = Object.entries({ 'all cases': cases, 'held-out cases': heldOut(cases) }).flatMap(
    ([name, some]): Figure[] => {
      const [mine, plain] = [qualityOf(some, ours), qualityOf(some, baseline)];
      const isAll = some === cases;
      const ratios = (['precision', 'recall'] as const).map((kind) => ({
        name: `skill ${kind}, ${name}`,
        value: mine[kind] / plain[kind],
        unit: '× BM25',
        atLeast: isAll ? 1.25 : undefined,
        detail: `${mine[kind].toFixed(2)} against ${plain[kind].toFixed(2)} on ${some.length}`,
      }));
      return isAll
        ? [...ratios, { name: 'skills against policy', value: mine.violations, unit: 'skills', atMost: 0 }]
        : ratios;
    },
  );
  return [...figures, await speed(lines[0] ?? '', catalog.skills.length)];
}

async function speed(profile: string, skills: number): Promise<Figure> {
  const home = mkdtempSync(join(tmpdir(), 'aac-bench-'));
  const file = join(home, 'profile.json');
  writeFileSync(file, profile);
  const node = (...args: string[]) =>
    execFileSync(process.execPath, args, { env: { AAC_HOME: home }, stdio: 'ignore' });
  const [whole = 0, bare = 0] = await timeInTurn(
    15,
    () => node('dist/aac.cjs', 'stack', 'recommend', '--catalog', CATALOG, '--profile', file, '--json'),
    () => node('-e', '0'),
  ).finally(() => rmSync(home, { recursive: true }));
  const detail = `${whole.toFixed(0)} ms against ${bare.toFixed(0)} ms`;
  return { name: `stack recommend, ${skills} skills`, value: whole / bare, unit: '× node -e 0', atMost: 8, detail };
}
