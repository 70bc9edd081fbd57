import * as z from 'zod';
import { duration, LIMIT_SCHEMAS } from '../../../settings/quantities.js';
import { proofKinds, texts } from '../../../settings/sections/task.js';
import { MAX_CANDIDATES } from '../../spec.js';

export const MAX_ROUNDS = 50;

const text = z.string().trim().min(1);
const id = z.union([z.string().min(1), z.number()]);
const { max_daily_cost, max_quota, ...STAGE_LIMITS } = LIMIT_SCHEMAS;

const stageSchema = z
  .strictObject({
    id: id.describe('Its name in `needs`, in the table and in its branch. Default: its place in the list'),
    goal: text.describe('A change for an agent to make'),
    ask: text.describe('A question for an agent. The answer goes to the stages that need it'),
    run: text.describe('A command, which runs with no model'),
    needs: z.union([id, z.array(id)]).describe('The stages whose merged results it starts from'),
    approve: z.boolean().describe('Wait for a person: after a goal or an ask, and before a run'),
    agent: text,
    models: texts.describe('Its own ladder, cheapest first'),
    rung: z.literal('top').describe("Use only the ladder's last rung"),
    verify: texts.describe('Commands that must all exit 0, in place of --verify'),
    verify_timeout: duration.describe('The time limit of each command'),
    protect: texts.describe('More paths that an attempt may not change'),
    require: proofKinds.describe('More kinds of proof without which an attempt fails'),
    allow_failing: texts.describe('More tests that may stay red'),
    allow_empty: z.boolean().describe('An attempt that changes no file may pass'),
    max_diff_lines: z.int().min(1),
    tools: texts.describe('The only tools, or kinds of tool, that the agent may use'),
    forbid_tools: texts.describe('More tools that the agent may not use'),
    limits: z.strictObject(STAGE_LIMITS).partial().describe('Its own limits, within those of the whole run'),
    repairs: z.int().min(0),
    max_attempts: z.int().min(1),
    best_of: z.int().min(1).max(MAX_CANDIDATES),
    expect: z.literal('fail').describe('The stage only adds a test, which must fail. Later stages may not change it'),
    rounds: z.int().min(1).max(MAX_ROUNDS).describe('Try the goal this often, and keep what measures best'),
    measure: text.describe('For `rounds`: a command that prints a number'),
    maximize: z.boolean().describe('For `rounds`: a higher number is better'),
    split: z.boolean().describe('The top rung proposes stages for the goal'),
  })
  .partial();

export const entrySchema = z.preprocess((entry) => (typeof entry === 'string' ? { goal: entry } : entry), stageSchema);

export type Entry = z.output<typeof stageSchema>;
export type EntryKey = keyof Entry;

const FOR_ANY: EntryKey[] = ['id', 'needs', 'approve', 'verify', 'verify_timeout', 'allow_failing', 'limits'];
const FOR_AGENTS: EntryKey[] = [
  'agent',
  'models',
  'rung',
  'tools',
  'forbid_tools',
  'repairs',
  'max_attempts',
  'best_of',
];
const KEYS_OF: Partial<Record<EntryKey, EntryKey[]>> = { run: FOR_ANY, ask: [...FOR_ANY, ...FOR_AGENTS] };

/** Keys that are each valid, but that make no sense together. It gives the key to point at, and the reason. */
export function misfitOf(entry: Entry): [EntryKey | undefined, string] | undefined {
  const given = (keys: readonly EntryKey[]): EntryKey[] => keys.filter((key) => entry[key]);
  const [kind, second] = given(['goal', 'ask', 'run']);
  if (kind === undefined) return [undefined, 'it has no goal, ask or run'];
  const [way, other] = given(['expect', 'rounds', 'split']);
  if (second || other) return [second ?? other, `${second ? kind : way} and ${second ?? other} cannot be in one stage`];
  const stray = (Object.keys(entry) as EntryKey[]).find(
    (key) => key !== kind && KEYS_OF[kind]?.includes(key) === false,
  );
  if (stray) return [stray, `${stray} has no meaning beside ${kind}`];
  const [lone] = entry.rounds ? [] : given(['measure', 'maximize']);
  return lone && [lone, `${lone} needs rounds`];
}
