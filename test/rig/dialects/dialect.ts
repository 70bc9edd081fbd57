import type { JsonObject } from '../../../protocol/json.js';
import type { HttpError, ToolCall, Usage } from '../scenario.js';

/** How one provider's API spells a request and an answer. All behaviour is in the mock. */
export interface Dialect {
  /** `undefined` for a path that is not a model request. */
  read(path: string, body: JsonObject): Question | undefined;
  /** The answer to such another path, if it is not a 404. */
  other?(path: string): object | undefined;
  /** Whether the API reports cache writes and reasoning. What it cannot report is never served. */
  reports: { cache_write: boolean; reasoning: boolean };
  error(error: HttpError & { message: string }): object;
  whole(answer: Answer): object;
  /** Server-sent events. A frame's `type`, if any, is also the name of its event. */
  frames(answer: Answer): (JsonObject | string)[];
}

export interface Question {
  model: string;
  effort?: string;
  stream: boolean;
  tools: string[];
  messages: JsonObject[];
}

export interface Answer {
  /** Different for every request of a workspace. */
  id: string;
  question: Question;
  text?: string;
  thought?: string;
  calls: ToolCall[];
  usage: Usage;
}

/** Text arrives in several pieces, as it does from a provider. */
export function pieces(text = ''): string[] {
  return text.match(/.{1,24}/gsu) ?? [];
}
