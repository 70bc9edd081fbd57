// The part of pi's extension API that aac uses.
import type { JsonObject } from '../../protocol/json.js';

export interface Model {
  provider: string;
  id: string;
}

export interface Context {
  cwd: string;
  hasUI: boolean;
  model: Model | undefined;
  ui: { notify(text: string, level: 'warning'): void };
  sessionManager: { getSessionId(): string; getEntries(): JsonObject[] };
  modelRegistry: { getAvailable(): Model[] };
  abort(): void;
}

export interface Pi {
  on(event: string, handler: (event: JsonObject, context: Context) => Promise<JsonObject | undefined>): void;
  /** False when the model's provider has no key. */
  setModel(model: Model): Promise<boolean>;
  getThinkingLevel(): string;
  setThinkingLevel(level: string): void;
}
