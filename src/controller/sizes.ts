import type { LogEvent, Logged } from './log.js';

/** Some streams never report a request, and their texts must not pile up. */
const MAX_TEXTS = 256;
const READER = /^(?:cd \S+ && )?(?:cat|sed|head|tail|nl)\b/;
const TEST_OR_BUILD = /^(?:cd \S+ && )?(?:\S+ ){0,3}?\S*(?:test|build|lint|check|make|tsc)s?\b/;
const SEARCH = /^(?:cd \S+ && )?(?:git|gh|rg|grep|find|ls)\b/;

/** A text that entered the prompt: its length in characters, and for a tool's result its sort and the tool's name. */
export type TextSize = [characters: number] | [characters: number, sort: ResultSort, tool: string];
export type ResultSort = 'read' | 'log' | 'other';

/** What a request's prompt has gained since the one before. It is for reports and tuning: no decision depends on it. */
export interface RequestSizes {
  /** The sub-agent that made the request; empty in a main conversation. */
  agent: string;
  /** No earlier request of this conversation was seen. */
  isFirst: boolean;
  texts: TextSize[];
}

export interface SizeTracker {
  /** `requests` is how many had been reported when the call was. */
  calls: Map<string, { sort: ResultSort; tool: string; requests: number }>;
  texts: TextSize[];
  /** Results of the request whose usage is still to come. They belong to the prompt after it. */
  early: TextSize[];
  requests: number;
  /** Some harnesses report a request before its tool calls, others after them. A turn's first event shows which. */
  usageComes?: 'before' | 'after';
  last?: { request: string | undefined; sizes: RequestSizes };
}

export function createSizeTracker(): SizeTracker {
  return { calls: new Map(), texts: [], early: [], requests: 0 };
}

export function noteSize(tracker: SizeTracker, event: LogEvent): void {
  if (event.type === 'end') tracker.usageComes = undefined;
  else if (event.type === 'goal') keep(tracker.texts, [event.size ?? event.text.length]);
  else if (event.type === 'tool') {
    tracker.usageComes ??= 'after';
    if (tracker.calls.size >= MAX_TEXTS) tracker.calls = new Map();
    tracker.calls.set(String(event.id), { sort: sortOf(event), tool: event.name, requests: tracker.requests });
  } else if (event.type === 'tool_result') {
    const call = tracker.calls.get(String(event.id));
    if (call === undefined || event.size === undefined) return;
    // A new map is cheaper for the garbage collector than one that was emptied.
    if (tracker.calls.size === 1) tracker.calls = new Map();
    else tracker.calls.delete(String(event.id));
    const isEarly = tracker.usageComes === 'after' && call.requests === tracker.requests;
    keep(isEarly ? tracker.early : tracker.texts, [event.size, call.sort, call.tool]);
  }
}

/** A request that is reported again has the same sizes. */
export function sizesOfRequest(tracker: SizeTracker, request: string | undefined, agent: string): RequestSizes {
  if (request !== undefined && request === tracker.last?.request) return tracker.last.sizes;
  const sizes = { agent, isFirst: tracker.requests === 0, texts: tracker.texts };
  tracker.usageComes ??= 'before';
  tracker.requests += 1;
  tracker.texts = tracker.early;
  tracker.early = [];
  tracker.last = { request, sizes };
  return sizes;
}

/** A shell command is told by its first words. */
function sortOf({ kind, preview }: Logged<'tool'>): ResultSort {
  if (kind !== 'shell') return kind === 'read' ? 'read' : 'other';
  if (READER.test(preview)) return 'read';
  return !SEARCH.test(preview) && TEST_OR_BUILD.test(preview) ? 'log' : 'other';
}

function keep(texts: TextSize[], text: TextSize): void {
  if (texts.length < MAX_TEXTS) texts.push(text);
}
