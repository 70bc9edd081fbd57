// Runs every benchmark, or those whose path holds one of the given words. Each file's default export gives figures.
import { readdirSync } from 'node:fs';
import { formatTable } from '../../src/system/text/table.js';
import type { Figure } from './figure.js';

const folder = new URL('..', import.meta.url);
const wanted = process.argv.slice(2);
const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.ts') && !file.includes('support'))
  .filter((file) => wanted.length === 0 || wanted.some((word) => file.includes(word)))
  .sort();

const figures: Figure[] = [];
for (const file of files) {
  const { default: measure } = await import(new URL(file, folder).href);
  if (typeof measure !== 'function') continue;
  console.error(`measuring ${file}`);
  try {
    figures.push(...(await measure()));
  } catch (error) {
    console.error(`${file} failed:`, error);
    process.exitCode = 1;
  }
}

function goalOf({ value, atMost, atLeast }: Figure): string {
  if (atMost !== undefined) return `≤ ${atMost}${value <= atMost ? '' : ' MISSED'}`;
  return atLeast === undefined ? '' : `≥ ${atLeast}${value >= atLeast ? '' : ' MISSED'}`;
}

console.log(
  formatTable<Figure>(
    [
      { title: 'WORK', cell: ({ name }) => name },
      { title: 'RESULT', cell: ({ value, unit }) => `${Number(value.toPrecision(3))} ${unit}` },
      { title: 'GOAL', cell: goalOf },
      { title: 'MEASURED', cell: ({ detail }) => detail ?? '' },
    ],
    figures,
  ),
);
