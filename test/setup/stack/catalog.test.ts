import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadCatalog } from '../../../src/setup/stack/catalog/catalog.js';
import { filesOf } from '../../../src/setup/stack/catalog/skill-files.js';
import { STACK_TOOLS } from '../../../src/setup/stack/tools.js';
import { makeTree, readTree } from '../changes/tree.js';

const index = (text: string, files = {}) =>
  loadCatalog(join(makeTree({ 'index.jsonl': text, ...files }), 'index.jsonl'));

test('an index has one digest whatever its order, line ends and blank lines', async () => {
  const clean = await index('{"id":"a","risk":"safe"}\n{"id":"b"}\n');
  expect((await index('\uFEFF{"id":"b"}\r\n\r\n {"risk":"safe", "id":"a"}')).digest).toBe(clean.digest);
  expect((await index('{"id":"a","risk":"none"}\n{"id":"b"}\n')).digest).not.toBe(clean.digest);
  expect(clean.byId.get('b')).toMatchObject({ risk: 'unknown', description: 'unknown', setup: 'unknown', bytes: null });
});

test('a bad line of an index is named', async () => {
  await expect(index('{"id":"a"}\n\n{"id":')).rejects.toThrow('line 3');
  await expect(index('\n')).rejects.toThrow('lists no skill');
});

test("an index's unsafe, oversized and ambiguous entries are refused by name", async () => {
  const rows = [{ id: '../up' }, { id: 'big', bytes: 1e6 }, { id: 'twin' }, { id: 'twin', risk: 'safe' }];
  const catalog = await index([...rows, { id: 'far', path: '../far' }].map((row) => JSON.stringify(row)).join('\n'));
  expect(catalog.refused.map(({ id }) => id)).toEqual(['../up', 'big', 'twin']);
  expect(() => filesOf(catalog.root, catalog.skills[0])).toThrow("far is refused: ../far leaves the catalog's folder");
});

test.each([
  ['\uFEFF---\r\ndescription: Use when: asked\r\nrisk: Safe\r\n---\r\n', 'Use when: asked', 'safe'],
  ['---\ndescription: >\n  Two\n  lines\nmetadata:\n  risk: none\n---', 'Two lines', 'none'],
  ['---\ndescription: [\nrisk: safe\n---', 'unknown', 'unknown'],
  ['# No front matter', 'unknown', 'unknown'],
])('reads the front matter %j', async (text, description, risk) => {
  expect((await loadCatalog(makeTree({ 'group/a/SKILL.md': text }))).skills).toMatchObject([
    { id: 'a', description, risk },
  ]);
});

test("a folder's digest covers every file, and its links and sizes are checked", async () => {
  const root = makeTree({
    'a/SKILL.md': '',
    'a/run.sh': '1',
    'big/SKILL.md': 'x'.repeat(300_000),
    'link/SKILL.md': '',
  });
  symlinkSync('../a/run.sh', join(root, 'link/notes.md'));
  const catalog = await loadCatalog(root);
  expect(catalog.refused).toEqual([
    { id: 'big', reason: 'its SKILL.md is over 262144 bytes' },
    { id: 'link', reason: "notes.md leaves the skill's folder" },
  ]);
  writeFileSync(join(root, 'a/run.sh'), '2');
  expect((await loadCatalog(root)).digest).not.toBe(catalog.digest);
});

test('the five tools answer from the catalog and write nothing', async () => {
  const [root, catalog] = [makeTree(), 'fixtures/stack/catalog'];
  const bridges = [{ name: 'mine', skillFolders: () => ({ project: [join(root, 'skills')], user: [] }) }];
  const place = { project: root, home: root, data: root, env: {}, bridges };
  const call = (name: string, input: object) =>
    STACK_TOOLS.find((tool) => tool.name === name)?.handle(input, catalog, place);
  const { digest } = await loadCatalog(catalog);
  const manifest = {
    version: 1,
    catalog: { digest },
    targets: ['mine'],
    goals: [],
    policy: {},
    skills: ['schema-changes'],
  };

  expect(await call('search_skills', { query: 'changelog' })).toMatchObject({ skills: [{ id: 'release-notes' }] });
  expect(await call('get_skill', { id: 'sql-style' })).toMatchObject({
    notice: expect.stringContaining('untrusted'),
    untrusted_text: expect.stringContaining('Tables are plural'),
  });
  await expect(call('get_skill', { id: '../x' })).rejects.toThrow('not in the catalog');
  expect(await call('recommend_stack', { goals: ['release notes'] })).toMatchObject({
    recommended: [{ id: 'release-notes' }],
  });
  expect(await call('inspect_stack', { manifest })).toMatchObject({ problems: ['schema-changes requires sql-style'] });
  expect(await call('diff_stack', { manifest })).toMatchObject({ in_step: false, skills: [{ state: 'install' }] });
  expect(readTree(root)).toEqual({});
});
