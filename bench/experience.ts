import { type Database, openDatabase } from '../src/store/database.js';
import { lookUp } from '../src/store/experience/look-up.js';
import { goalKey } from '../src/store/experience/matching/same-goal.js';
import { EXPERIENCE_SCHEMA } from '../src/store/experience/schema.js';
import { insertExperience } from '../src/store/experience/write.js';
import { type Figure, timeInTurn } from './support/figure.js';
import { inScratch } from './support/scratch.js';

const SIZES = [10_000, 100_000];
const QUERIES = 100;
const VOCABULARY = 20_000;
const VERBS = ['Fix', 'Add', 'Remove', 'Rename', 'Test'];
const PLACE = { repository: 'example.com/one/repository', folder: '' };
const TREE = { hashOf: () => null };

/** The hardest case for the index: one repository, and a few words that are in a great many goals. */
export default function measure(): Promise<Figure[]> {
  return inScratch(async ({ path }) => {
    const stores = SIZES.map((size) => filledStore(path(`home${size}`), size));
    const kinds = {
      'the same goal': (goal: string) => `Please ${goal}`,
      'a similar goal': (goal: string) => goal.replace(/^\w+/, 'Improve'),
    };
    const figures: Figure[] = [];
    for (const [name, reword] of Object.entries(kinds)) {
      const found = [0, 0];
      const sides = stores.map((db, side) => {
        let asked = 0;
        return () => {
          const index = (asked++ * 7919) % SIZES[side];
          const { reuse, hints } = lookUp(db, { ...PLACE, goal: reword(goalAt(index)) }, TREE);
          if ([reuse, ...hints].some((one) => one?.id === String(index))) found[side] += 1;
        };
      });
      const [few, many] = await timeInTurn(QUERIES, ...sides);
      if (Math.min(...found) < QUERIES * 0.95) throw new Error(`${name} was found only ${found.join(' and ')} times`);
      figures.push({
        name: `Experience, 100,000 against 10,000: look-up of ${name}`,
        value: many / few,
        unit: '×',
        atMost: 3,
        detail: `${many.toFixed(2)} ms, ${few.toFixed(2)} ms; found ${found[1]} and ${found[0]} of ${QUERIES}`,
      });
    }
    for (const db of stores) db.close();
    return figures;
  });
}

function filledStore(home: string, size: number): Database {
  const db = openDatabase(home, EXPERIENCE_SCHEMA);
  const patch = Buffer.from('+a line\n'.repeat(40));
  const shared = { ...PLACE, kind: 'result' as const, created_at: 0, task: null, model: null, usd: null, tree: null };
  const content = { trajectory: [], changed: ['a.js'], files: { 'a.js': null }, patch, text: '' };
  const add = db.transaction((first: number) => {
    for (let index = first; index < first + 500; index += 1) {
      const goal = goalAt(index);
      insertExperience(db, { ...shared, ...content, id: String(index), goal }, goalKey(goal), 'local');
    }
  });
  for (let first = 0; first < size; first += 500) add(first);
  return db;
}

/** Seven words whose frequencies follow Zipf's law. */
function goalAt(index: number): string {
  let state = Math.imul(index + 1, 0x9e3779b1);
  const word = (): string => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x297a2d39;
    return `w${Math.floor(VOCABULARY ** ((state >>> 0) / 2 ** 32))}`;
  };
  return `${VERBS[index % VERBS.length]} the ${Array.from({ length: 6 }, word).join(' ')} in ${word()}.ts`;
}
