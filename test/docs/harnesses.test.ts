import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HARNESS_BRIDGES } from '../../bridges/index.js';
import { LEVERS } from '../../protocol/capabilities.js';
import { ROOT } from '../support/aac.js';
import { read } from './pages.js';

const PAGE = 'docs/harnesses.md';
const HARNESS_LEVERS = LEVERS.filter((lever) => lever !== 'follow');
const COMMANDS = { proxy: 'observe', run: 'taskCommand', install: 'installer', import: 'logFolders', tune: 'tuner' };

function rowOf(bridge) {
  const page = `agents/${bridge.name}.md`;
  const has = [
    ...Object.values(COMMANDS).map((member) => bridge[member]),
    ...HARNESS_LEVERS.map((lever) => bridge.levers?.includes(lever)),
  ];
  const link = `[${bridge.name}](${existsSync(join(ROOT, 'docs', page)) ? page : 'import.md'})`;
  return [link, ...has.map((each) => (each ? 'yes' : '-'))];
}

test('the table of harnesses is what the bridges say; `npm test -- test/docs/harnesses -u` writes it', async () => {
  const titles = ['Bridge', ...[...Object.keys(COMMANDS), ...HARNESS_LEVERS].map((name) => `\`${name}\``)];
  const bridges = HARNESS_BRIDGES.toSorted((a, b) => a.name.localeCompare(b.name));
  const table = [titles, titles.map(() => '---'), ...bridges.map(rowOf)].map((cells) => `| ${cells.join(' | ')} |\n`);
  const [before, , after] = read(PAGE).split(/(?<=<!-- table -->\n)|(?=<!-- end -->)/);
  expect(after).toBeDefined();
  await expect(`${before}\n${table.join('')}\n${after}`).toMatchFileSnapshot(join(ROOT, PAGE));
});
