import { readFileSync } from 'node:fs';
import type { MockRequest } from './mock.js';

/** The four buckets are disjoint, and `reasoning` is a part of `output`. Each dialect converts to its own convention. */
export interface Usage {
  input: number;
  cache_read: number;
  cache_write: number;
  output: number;
  reasoning: number;
}

export interface ToolCall {
  name: string;
  /** A string is the input of one of Codex's free-form tools, such as `apply_patch` or `exec`. */
  args?: object | string;
  /** Codex: the group of the tool, such as `mcp__demo`. */
  namespace?: string;
  /** Codex: call it as a function even where the other tools are called from a JavaScript cell. */
  direct?: boolean;
}

export interface HttpError {
  status: number;
  message?: string;
  code?: string;
  /** More fields for the body's `error` object. */
  fields?: object;
}

export interface Reply {
  text?: string;
  thought?: string;
  /** One call of the CLI's shell tool for each command. */
  shell?: string | string[];
  tools?: ToolCall[];
  error?: HttpError;
  headers?: Record<string, string>;
  /** A bucket that is left out is 0. Default: numbers that differ at every step. */
  usage?: Partial<Usage>;
  delayMs?: number;
  /** The answer waits for this. */
  until?: Promise<unknown>;
  /** A pause before the last frame of the stream. */
  tailMs?: number;
  /** Ends the stream before its last frame. */
  cut?: boolean;
  /** How many requests get this reply; it may be `Infinity`. */
  repeat?: number;
}

/** A step takes the first reply that it finds, in the order of these fields. Side calls use only `respond` and `side`. */
export interface Scenario {
  respond?(request: MockRequest): Reply | undefined;
  /** By a part of the conversation's opening messages, which tells a sub-agent from its parent. */
  byPrompt?: Record<string, Reply[]>;
  /** By a part of the model's ID. */
  byModel?: Record<string, Reply[]>;
  small?: Reply[];
  large?: Reply[];
  replies?: Reply[];
  /** For requests that offer no tools: titles, routing and probes. */
  side?: Reply;
}

export function readScenario(name: string): Scenario {
  return JSON.parse(readFileSync(`fixtures/scenarios/${name}.json`, 'utf8'));
}

export function playScenario(scenario: Scenario): (request: MockRequest) => Reply {
  const keyed = (lanes: Record<string, Reply[]> = {}, subject: 'prompt' | 'model') =>
    Object.entries(lanes).map(([key, replies]) => lane(replies, (request) => request[subject].includes(key)));
  const lanes = [
    ...keyed(scenario.byPrompt, 'prompt'),
    ...keyed(scenario.byModel, 'model'),
    lane(scenario.small, (request) => request.size === 'small'),
    lane(scenario.large, (request) => request.size === 'large'),
    lane(scenario.replies, () => true),
  ];
  return (request) => {
    let reply = scenario.respond?.(request);
    if (request.kind === 'side') return reply ?? scenario.side ?? { text: 'Fix the test' };
    for (const next of lanes) reply ??= next(request);
    return reply ?? { text: 'The scenario has no more replies.' };
  };
}

function lane(replies: Reply[] = [], accepts: (request: MockRequest) => boolean) {
  const queue = replies.map((reply) => ({ reply, left: reply.repeat ?? 1 }));
  return (request: MockRequest): Reply | undefined => {
    const entry = accepts(request) ? queue.find(({ left }) => left > 0) : undefined;
    if (entry) entry.left--;
    return entry?.reply;
  };
}
