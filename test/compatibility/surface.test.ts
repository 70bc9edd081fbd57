import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMANDS } from '../../src/cli/registry.js';
import { MOUNTS } from '../../src/endpoints/daemon/mounts.js';
import { fixture, ROOT, sandbox } from '../support/aac.js';
import { parserOf } from '../support/command-line.js';
import { testContext } from '../support/replay.js';

const RECORDED = fixture('compatibility/surface.txt');
const readJson = (path: string) => JSON.parse(readFileSync(join(ROOT, path), 'utf8'));

function exported() {
  return Object.entries(readJson('package.json').exports).flatMap(([name, { types }]: [string, { types?: string }]) => {
    const source = types
      ? readFileSync(join(ROOT, types.replace('dist/types/', '').replace('.d.ts', '.ts')), 'utf8')
      : '';
    const listed = [...source.matchAll(/^export (?:type )?\{([^}]*)\}/gm)].flatMap(([, names]) =>
      names.match(/\w+(?=\s*(,|$))/g),
    );
    const declared = [...source.matchAll(/^export (?:async )?(?:function|const|class|interface|type) (\w+)/gm)].map(
      ([, id]) => id,
    );
    return [`export ${name}`, ...[...listed, ...declared].map((id) => `export ${name} ${id}`)];
  });
}

async function flags() {
  const all = await Promise.all(
    COMMANDS.map(async (entry) => {
      const { key } = (await parserOf(entry)).parser.getOptions();
      return [
        `command ${entry.name}`,
        ...Object.keys(key)
          .filter((flag) => !/^h(elp)?$/.test(flag))
          .map((flag) => `command ${entry.name} --${flag}`),
      ];
    }),
  );
  return all.flat();
}

async function routes() {
  const context = { ...(await testContext()), home: sandbox().home };
  const closers = [];
  const server = {
    loaded: context,
    runContext: async () => context,
    warn() {},
    onClose: (action) => closers.push(action),
  };
  const mounted = await Promise.all(MOUNTS.map((mount) => mount(server)));
  for (const close of closers) await close();
  return mounted.flat().map(({ method, path }) => `route ${method} ${path}`);
}

/** Each field of a JSON Schema with its type or values, and whether it is required. */
function fieldsOf(schema, path: string): string[] {
  if (typeof schema !== 'object' || schema === null) return [];
  const kind = schema.properties?.type?.const;
  const here = kind ? `${path}(${kind})` : path;
  const values = schema.enum ?? (schema.const === undefined ? [] : [schema.const]);
  return [
    ...(values.length > 0
      ? values.map((value) => `${here} = ${value}`)
      : [schema.type ?? []].flat().map((type) => `${here}: ${type}`)),
    ...(schema.required ?? []).map((key) => `${here}.${key} is required`),
    ...Object.entries(schema.properties ?? {}).flatMap(([key, field]) => fieldsOf(field, `${here}.${key}`)),
    ...[...(schema.anyOf ?? []), ...(schema.oneOf ?? []), ...(schema.allOf ?? [])].flatMap((option) =>
      fieldsOf(option, here),
    ),
    ...fieldsOf(schema.items, `${here}[]`),
    ...fieldsOf(schema.additionalProperties, `${here}.*`),
  ];
}

test('keeps every export, command, flag, route and schema field that was released', async () => {
  const schemas = readdirSync(join(ROOT, 'dist/schema')).flatMap((file) =>
    fieldsOf(readJson(`dist/schema/${file}`), `schema ${file.replace('.json', '')}`),
  );
  const surface = new Set([...exported(), ...(await flags()), ...(await routes()), ...schemas]);
  const released = existsSync(RECORDED) ? readFileSync(RECORDED, 'utf8').split('\n').filter(Boolean) : [];
  expect(released.filter((line) => !surface.has(line))).toEqual([]);
  await expect(`${[...surface].sort().join('\n')}\n`).toMatchFileSnapshot(RECORDED);
});
