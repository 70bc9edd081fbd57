import { extname } from 'node:path';
import { parse as parseYaml } from 'yaml';
import * as z from 'zod';
import { parseOrExplain } from '../../settings/explain-issue.js';
import { texts } from '../../settings/sections/task.js';
import { messageOf, SetupError } from '../../system/setup-error.js';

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
  const tasks = (isList ? listEntries(text, path) : lineEntries(text, path)).map(([where, entry], index) => {
    const { id, ...task } = parseOrExplain(entrySchema, entry, where);
    return { ...task, name: String(id ?? index + 1) };
  });
  const twin = tasks.find(({ name }, index) => tasks.findIndex((other) => other.name === name) < index);
  if (twin) throw new SetupError(`${path}: two tasks have the id "${twin.name}"`);
  if (tasks.length === 0) throw new SetupError(`${path}: there is no task in it`);
  return tasks;
}

function listEntries(text: string, path: string): [string, unknown][] {
  const list = parsed(() => parseYaml(text), path) ?? [];
  if (!Array.isArray(list)) throw new SetupError(`${path}: expected a list of tasks`);
  return list.map((entry, index) => [`${path}, task ${index + 1}`, entry]);
}

/** A stray line among JSON objects is a mistake, and not a goal to pay for. */
function lineEntries(text: string, path: string): [string, unknown][] {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const isJson = lines.some((line) => line.startsWith('{'));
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
