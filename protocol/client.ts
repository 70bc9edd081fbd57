import { inspect } from 'node:util';
import type { Answer } from './client-answers.js';
import { type Channel, socketChannel, stdioChannel } from './client-channel.js';
import type { Decision } from './decision.js';
import type { AgentEvent, DecisionRequest } from './events.js';
import type { Experience } from './experience.js';
import { fallbackDecision } from './fallback.js';

export type { AgentEvent, Decision, DecisionRequest, Experience };

const DEFAULT_TIMEOUT_MS = 2000;
/** Node fires a longer timer at once. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

export interface ClientOptions {
  /** The path given to `aac proxy --listen`. Default: stdout and stdin, when aac has started this process. */
  socket?: string;
  /** How long `decide` waits before it gives the fallback. Default: 2000. */
  timeoutMs?: number;
}

export interface Client {
  /** The user's own input, without aac's answers. Read this instead of `process.stdin`. */
  readonly stdin: NodeJS.ReadableStream;
  /** Never throws. Without aac it writes nothing. */
  emit(event: AgentEvent): void;
  /** Never rejects. Without an answer in time, or without aac, the action is `FALLBACK_TO_HARNESS`. */
  decide(request?: Omit<DecisionRequest, 'id'>): Promise<Decision>;
  /** The trajectory and patch behind a `REUSE_EXPERIENCE` decision's `resource`. Never rejects. */
  fetch(experience: string): Promise<Experience | undefined>;
  /** Ends the run on a socket. A client that is left open does not keep the process alive. */
  close(): void;
}

/** Speaks aac's protocol for an agent. Make one for a process's stdio, or one for each run on a socket. */
export function createClient({ socket, timeoutMs = DEFAULT_TIMEOUT_MS }: ClientOptions = {}): Client {
  if (!(timeoutMs > 0)) throw new RangeError(`timeoutMs must be a positive number, not ${timeoutMs}`);
  const waiting = new Map<Answer['id'], (answer: Answer | string) => void>();
  let unreachable: string | undefined;
  let questions = 0;

  function giveUp(reason: string): void {
    unreachable ??= reason;
    for (const settle of waiting.values()) settle(reason);
  }

  const listener = {
    answered: (answer: Answer) => waiting.get(answer.id)?.(answer),
    ended: () => giveUp('aac_unreachable'),
  };
  let channel: Channel | undefined;
  if (socket !== undefined) channel = socketChannel(socket, listener);
  else if (process.env.AAC_PROTOCOL === '1') channel = stdioChannel(listener);
  else giveUp('aac_absent');

  const emit = (event: AgentEvent): void => channel?.send(toLine(event));

  /** Gives the answer, or the reason why there is none. */
  function ask(question: AgentEvent & { id: string }): Promise<Answer | string> {
    if (unreachable !== undefined) return Promise.resolve(unreachable);
    return new Promise((resolve) => {
      const settle = (answer: Answer | string): void => {
        clearTimeout(timer);
        waiting.delete(question.id);
        if (waiting.size === 0) channel?.expectAnswers(false);
        resolve(answer);
      };
      const timer = setTimeout(() => settle('timeout'), Math.min(timeoutMs, LONGEST_TIMEOUT_MS));
      waiting.set(question.id, settle);
      channel?.expectAnswers(true);
      emit(question);
    });
  }

  return {
    emit,
    get stdin() {
      return channel?.userInput ?? process.stdin;
    },
    async decide(request = {}) {
      const id = `d${++questions}`;
      const answer = await ask({ type: 'decide', ...request, id });
      if (typeof answer === 'string') return fallbackDecision(id, answer);
      return 'action' in answer ? answer : fallbackDecision(id, 'no_objection');
    },
    async fetch(experience) {
      const answer = await ask({ type: 'fetch', experience, id: `f${++questions}` });
      return (typeof answer === 'object' && 'experience' in answer && answer.experience) || undefined;
    },
    close() {
      giveUp('client_closed');
      channel?.close();
    },
  };
}

function toLine(event: AgentEvent): string {
  try {
    return `${JSON.stringify({ aac: 1, ...event })}\n`;
  } catch {
    // A tool's input or output may be circular, or hold a BigInt.
    const entries = Object.entries(event).map(([key, value]) => [key, isJson(value) ? value : inspect(value)]);
    return `${JSON.stringify({ aac: 1, ...Object.fromEntries(entries) })}\n`;
  }
}

function isJson(value: unknown): boolean {
  try {
    JSON.stringify(value);
    return true;
  } catch {
    return false;
  }
}
