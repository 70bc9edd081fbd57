import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { split } from 'shlex';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { COMMANDS } from '../../src/cli/registry.js';
import { parseOrExplain } from '../../src/settings/explain-issue.js';
import { settingsSchema } from '../../src/settings/schema.js';
import { ROOT } from '../support/aac.js';
import { parserOf } from '../support/command-line.js';
import { blocksOf, PAGES, read, shellLinesOf } from './pages.js';

const anchorsOf = (page: string) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

/** The arguments of each `aac` command in a page's shell blocks. */
function commandsOf(page: string) {
  return shellLinesOf(page).flatMap((line) => {
    const words = split(/(?:^|[|&] |^\w+=\S+ )aac (.*)/.exec(line)?.[1] ?? '');
    const end = words.findIndex((word) => /^([|&<>]|2>)/.test(word));
    return words.length === 0 ? [] : [end === -1 ? words : words.slice(0, end)];
  });
}

describe.each(PAGES)('%s', (page) => {
  test('shows only commands and flags that exist', async () => {
    for (const words of commandsOf(page)) {
      const entry = COMMANDS.findLast(({ name }) => `${words.join(' ')} `.startsWith(`${name} `));
      expect(entry, words.join(' ')).toBeDefined();
      const { definition, parser } = await parserOf(entry, words.slice(entry.name.split(' ').length));
      const { min, max } = definition.words ?? { min: 0, max: 0 };
      const count = (await parser.parse())._.length;
      expect(count >= min && count <= max, words.join(' ')).toBe(true);
    }
  });

  test('shows only settings that are valid', () => {
    // Lists and these keys belong to other files: tasks, CI jobs and Prometheus.
    const settings = blocksOf(page, 'yaml').filter(
      (block) => !/^(-|jobs:|steps:|scrape_configs:)/m.test(block.trimStart()),
    );
    for (const block of settings) expect(() => parseOrExplain(settingsSchema, parse(block), page)).not.toThrow();
  });

  test('links only to what exists', () => {
    for (const [link, file, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      expect(existsSync(join(ROOT, target)), link).toBe(true);
      if (anchor) expect(anchorsOf(target), link).toContain(anchor);
    }
  });
});

test('the manual names every command', () => {
  const manual = PAGES.map(read).join('\n');
  const isNamed = (name: string) =>
    name.split(' ').every((word) => new RegExp(`(aac (\\w+ )?|[\`|])${word}\\b`).test(manual));
  expect(COMMANDS.map(({ name }) => name).filter((name) => !isNamed(name))).toEqual([]);
});

test('the README shows the captured view, and the overview that the walkthrough checks', () => {
  expect(blocksOf('README.md', 'text')[0]).toBe(blocksOf('docs/guides/walkthrough.md', 'text')[0]);
  expect(read('README.md')).toContain(read('docs/images/view.txt'));
});
