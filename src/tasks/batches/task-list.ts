import { extname } from 'node:path';
import * as z from 'zod';
import { parseObject } from '../../../protocol/json.js';
import { jsonExcess, overLimit } from '../../../protocol/json-size.js';
import { parseOrExplain } from '../../settings/explain-issue.js';
import { texts } from '../../settings/sections/task.js';
import { messageOf, SetupError } from '../../system/setup-error.js';
import { parseYaml } from '../../system/text/parse-yaml.js';

const MAX_TASKS = 10_000;

const entrySchema = z.preprocess(
  (entry) => (typeof entry === 'string' ? { goal: entry } : entry),
  z.strictObject({
    goal: z.string().trim().min(1),
    id: z.union([z.string().min(1), z.number()]).optional(),
    verify: texts.optional(),
    protect: texts.optional(),
  }),
);

export type ListedTask = Omit<z.infer<typeof entrySchema>, 'id'> & { name: string };

/** A YAML or JSON list, or a file with one task a line: a goal, or a JSON object. */
export function parseTaskList(text: string, path: string): ListedTask[] {
  const isList = /^\.(ya?ml|json)$/i.test(extname(path)) || /^\s*\[\s*[{"]/.test(text);
  const entries = isList ? listEntries(text, path) : lineEntries(text, path);
  if (entries.length > MAX_TASKS) throw new SetupError(`${path}: ${overLimit(MAX_TASKS, 'tasks')}`);
  const tasks = entries.map(([where, entry], index) => {
    const { id, ...task } = parseOrExplain(entrySchema, entry, where);
    return { ...task, name: String(id ?? index + 1) };
  });
  const lastPlaces = new Map(tasks.map(({ name }, index) => [name, index]));
  const twin = tasks.find(({ name }, index) => lastPlaces.get(name) !== index);
  if (twin) throw new SetupError(`${path}: two tasks have the id "${twin.name}"`);
  if (tasks.length === 0) throw new SetupError(`${path}: there is no task in it`);
  return tasks;
}

function listEntries(text: string, path: string): [string, unknown][] {
  const list = parsed(() => parseList(text), path) ?? [];
  if (!Array.isArray(list)) throw new SetupError(`${path}: expected a list of tasks`);
  return list.map((entry, index) => [`${path}, task ${index + 1}`, entry]);
}

/** JSON is YAML too, but its own parser takes far larger lists. */
function parseList(text: string): unknown {
  const list = jsonExcess(text) ? undefined : parseObject(`{"list":${text}}`)?.list;
  return list ?? parseYaml(text);
}

/** A stray line among JSON objects is a mistake, and not a goal to pay for. */
function lineEntries(text: string, path: string): [string, unknown][] {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const isJson = lines.some((line) => line.startsWith('{'));
  const excess = isJson && jsonExcess(text);
  if (excess) throw new SetupError(`${path}: ${excess}`);
  return lines.flatMap((line, index) => {
    const where = `${path}, line ${index + 1}`;
    if (line === '' || /^(#+(\s|$)|\/\/|```)/.test(line)) return [];
    return [[where, isJson ? parsed(() => JSON.parse(line), where) : line.replace(/^[-*]\s+/, '')]];
  });
}

function parsed(parse: () => unknown, where: string): unknown {
  try {
    return parse();
  } catch (error) {
    throw new SetupError(`${where}: ${messageOf(error)}`);
  }
}
