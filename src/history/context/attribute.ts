import type { Price } from '../../../protocol/capabilities.js';
import { toTokens } from '../../../protocol/tokens.js';
import { LIFETIME_MS } from '../../controller/context.js';
import { baseCost, ratesAt } from '../../controller/cost.js';
import type { ResultSort } from '../../controller/sizes.js';
import type { Part } from '../reports/types.js';
import type { Step, Thread } from './growth.js';

const PART_OF_RESULT: Record<ResultSort, Part> = { read: 'file_reads', log: 'logs', other: 'other_results' };

/** Dollars by what they paid for, divided in two ways. Requests with no sizes or no price are left out. */
export interface Attribution {
  parts: Map<Part, number>;
  tools: Map<string, number>;
}

/** The dollars for one token of a prompt. */
interface Rates {
  read: number;
  fresh: number;
}

/** Divides the cost of each request in the period among the things that its prompt held. */
export function attribute(threads: Iterable<Thread>): Attribution {
  const found: Attribution = { parts: new Map(), tools: new Map() };
  for (const thread of threads) {
    const parts = thread.isSubagent ? new Map<Part, number>() : found.parts;
    attributeThread(thread, parts, found.tools);
    if (!thread.isSubagent) continue;
    for (const { request } of thread.steps) if (request.isInPeriod) add(found.parts, 'sub_agents', request.usd ?? 0);
  }
  return found;
}

function attributeThread({ prefix, steps }: Thread, parts: Attribution['parts'], tools: Attribution['tools']): void {
  /** The tokens in the prompt so far, divided in the same two ways as the dollars. */
  const held: Attribution = { parts: new Map(), tools: new Map() };
  for (const [index, step] of steps.entries()) {
    const { request, prompt, carried } = step;
    const last = steps[index - 1];
    if (last && carried < last.prompt) forget(held, step, last.prompt - carried);
    const gained = gainsOf(step, last ? undefined : prefix);
    if (request.isInPeriod && request.usd && request.price && request.texts) {
      const rates = ratesOf(step, request.price);
      const grown = prompt - carried;
      const missed = Math.max(0, step.missed);
      const missUsd = missed * (rates.fresh - rates.read);
      // The cache may hold some of what is new here, such as a prefix that another conversation wrote.
      const cached = grown === 0 ? 0 : Math.max(0, -step.missed) / grown;
      const newRate = cached * rates.read + (1 - cached) * rates.fresh;
      addAll(parts, held.parts, rates.read);
      addAll(parts, gained.parts, newRate);
      addAll(tools, held.tools, rates.read + (carried === 0 ? 0 : missUsd / carried));
      addAll(tools, gained.tools, newRate);
      const wasIdle = last !== undefined && step.sinceLastMs > LIFETIME_MS[last.lifetime];
      add(parts, wasIdle ? 'misses_after_idle' : 'other_misses', missUsd);
      add(parts, 'new_output', request.usd - carried * rates.read - missUsd - grown * newRate);
    }
    addAll(held.parts, gained.parts, 1);
    addAll(held.tools, gained.tools, 1);
  }
}

/** The new tokens of a prompt. `prefix` is given for a thread's first. */
function gainsOf({ request, prompt, carried, own, shares }: Step, prefix: number | undefined): Attribution {
  const gained: Attribution = { parts: new Map([['own_earlier_output', own]]), tools: new Map() };
  let left = prompt - carried - own - (prefix ?? 0);
  if (prefix !== undefined) gained.parts.set('fixed_prefix', prefix);
  for (const [index, [, sort, tool]] of (request.texts ?? []).entries()) {
    const tokens = shares[index] ?? 0;
    add(gained.parts, sort ? PART_OF_RESULT[sort] : 'prompts', tokens);
    if (tool !== undefined) add(gained.tools, tool, tokens);
    left -= tokens;
  }
  const isInherited = prefix !== undefined && !request.isFirst;
  add(gained.parts, isInherited || request.texts === undefined ? 'unattributed' : 'prompts', left);
  return gained;
}

/** A compaction keeps only the prefix. A prompt that shrinks a little has dropped old reasoning first. */
function forget(held: Attribution, { restarts, carried }: Step, lost: number): void {
  if (restarts) {
    held.parts = new Map([['fixed_prefix', carried]]);
    held.tools = new Map();
    return;
  }
  const reasoning = Math.min(lost, held.parts.get('own_earlier_output') ?? 0);
  add(held.parts, 'own_earlier_output', -reasoning);
  const kept = carried / (carried + lost - reasoning);
  addAll(held.parts, held.parts, kept - 1);
  addAll(held.tools, held.tools, kept - 1);
}

function ratesOf({ request: { tokens }, prompt, billed }: Step, price: Price): Rates {
  const rates = ratesAt(price, prompt);
  const fresh = prompt - tokens.cache_read;
  const read = baseCost(toTokens({ cache_read: billed }), rates);
  return {
    read,
    fresh: fresh === 0 ? read : (billed * baseCost({ ...tokens, cache_read: 0, output: 0 }, rates)) / fresh,
  };
}

function add<Key>(sums: Map<Key, number>, key: Key, amount: number): void {
  sums.set(key, (sums.get(key) ?? 0) + amount);
}

function addAll<Key>(sums: Map<Key, number>, amounts: ReadonlyMap<Key, number>, factor: number): void {
  for (const [key, amount] of amounts) add(sums, key, amount * factor);
}
