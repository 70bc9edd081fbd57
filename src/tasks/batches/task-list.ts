import { extname } from 'node:path';
import { parseObject } from '../../../protocol/json.js';
import { jsonExcess, overLimit } from '../../../protocol/json-size.js';
import { parseOrExplain } from '../../settings/explain-issue.js';
import { messageOf, SetupError } from '../../system/setup-error.js';
import { lineInYaml, parseYaml } from '../../system/text/parse-yaml.js';
import { isChecklist, openItems } from './file/checklist.js';
import { type Entry, entrySchema, misfitOf } from './file/entry.js';
import { inOrder } from './graph.js';

const MAX_TASKS = 10_000;

/** `name` is its ID, or else its place in the list. */
export type ListedTask = Omit<Entry, 'needs'> & { name: string; needs?: string[] };

export interface ListOptions {
  /** Sees each task of a valid graph. What it throws is reported with the task's line. */
  inspect?(task: ListedTask): void;
  /** Default: as the file's name and first characters say. */
  isList?: boolean;
  most?: number;
}

interface Entries {
  values: unknown[];
  /** It is asked only for a fault, since it may have to read the text again. */
  lineOf(index: number, key?: PropertyKey): number | undefined;
}

type Refuse = (index: number, key: PropertyKey | undefined, problem: string) => never;

/** A YAML or JSON list, a Markdown checklist, or a file with one task a line: a goal, or a JSON object. */
export function parseTaskList(text: string, path: string, options: ListOptions = {}): ListedTask[] {
  const {
    inspect,
    most = MAX_TASKS,
    isList = /^\.(ya?ml|json)$/i.test(extname(path)) || /^\s*\[\s*[{"]/.test(text),
  } = options;
  const { values, lineOf } = isList ? listEntries(text, path) : lineEntries(text, path);
  const where = (index: number, key?: PropertyKey): string => {
    const line = lineOf(index, key);
    return [path, line && `line ${line}`, isList && `task ${index + 1}`].filter(Boolean).join(', ');
  };
  const refuse: Refuse = (index, key, problem) => {
    throw new SetupError(`${where(index, key)}: ${problem}`);
  };
  if (values.length > most)
    throw new SetupError(`${path}: ${overLimit(most, 'tasks')}, from ${where(most).slice(path.length + 2)}`);
  if (values.length === 0) throw new SetupError(`${path}: there is no task in it`);

  const tasks = values.map((value, index): ListedTask => {
    const { data, error } = entrySchema.safeParse(value, { abortEarly: true, jitless: true } as object);
    const [issue] = error?.issues ?? [];
    const key = issue?.path[0] ?? (issue?.code === 'unrecognized_keys' ? issue.keys[0] : undefined);
    const { needs, ...entry } = data ?? parseOrExplain(entrySchema, value, where(index, key));
    const misfit = misfitOf(entry);
    if (misfit) refuse(index, ...misfit);
    const needed = needs === undefined ? undefined : [...new Set([needs].flat().map(String))];
    return { ...entry, name: String(entry.id ?? index + 1), ...(needed && { needs: needed }) };
  });
  checkGraph(tasks, refuse);
  for (const [index, task] of tasks.entries()) {
    try {
      inspect?.(task);
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      refuse(index, undefined, error.message);
    }
  }
  return tasks;
}

function checkGraph(tasks: readonly ListedTask[], refuse: Refuse): void {
  const names = new Set<string>();
  const mayGrow = tasks.some(({ needs, rounds, split }) => needs ?? rounds ?? split);
  for (const [index, { name }] of tasks.entries()) {
    if (names.has(name)) refuse(index, 'id', `two tasks have the id "${name}"`);
    if (mayGrow && /[+/]/.test(name))
      refuse(index, 'id', `the id "${name}" holds + or /, which mark the stages that aac adds`);
    names.add(name);
  }
  for (const [index, { needs = [] }] of tasks.entries()) {
    const unknown = needs.find((need) => !names.has(need));
    if (unknown !== undefined) refuse(index, 'needs', `it needs "${unknown}", but no stage has that id`);
  }
  const { cycle } = inOrder(tasks);
  if (cycle?.[0])
    refuse(tasks.indexOf(cycle[0]), 'needs', `there is a cycle: ${cycle.map(({ name }) => name).join(' needs ')}`);
}

function listEntries(text: string, path: string): Entries {
  const values = parsed(() => parseList(text), path) ?? [];
  if (!Array.isArray(values)) throw new SetupError(`${path}: expected a list of tasks`);
  return { values, lineOf: (index, key) => lineInYaml(text, index, key) };
}

/** JSON is YAML too, but its own parser takes far larger lists. */
function parseList(text: string): unknown {
  const list = jsonExcess(text) ? undefined : parseObject(`{"list":${text}}`)?.list;
  return list ?? parseYaml(text);
}

function lineEntries(text: string, path: string): Entries {
  const lines = text.split(/\r\n?|\n/);
  const found = isChecklist(lines)
    ? openItems(lines).map(({ line, goal }) => ({ line, value: goal }))
    : plainLines(
        lines.map((line) => line.trim()),
        text,
        path,
      );
  return { values: found.map(({ value }) => value), lineOf: (index) => found[index]?.line };
}

/** A stray line among JSON objects is a mistake, and not a goal to pay for. */
function plainLines(lines: readonly string[], text: string, path: string): { line: number; value: unknown }[] {
  const isJson = lines.some((line) => line.startsWith('{'));
  const excess = isJson && jsonExcess(text);
  if (excess) throw new SetupError(`${path}: ${excess}`);
  return lines.flatMap((line, index) => {
    if (line === '' || /^(#+(\s|$)|\/\/|```)/.test(line)) return [];
    const value = isJson ? parsed(() => JSON.parse(line), `${path}, line ${index + 1}`) : line.replace(/^[-*]\s+/, '');
    return { line: index + 1, value };
  });
}

function parsed(parse: () => unknown, where: string): unknown {
  try {
    return parse();
  } catch (error) {
    throw new SetupError(`${where}: ${messageOf(error)}`);
  }
}
