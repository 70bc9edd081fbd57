// The part of Copilot's extension API that aac uses.
import type { JsonObject } from '../../../protocol/json.js';

export interface CopilotSession {
  sessionId: string;
  /** Gives the function that stops listening. */
  on(listener: (event: JsonObject) => void): () => void;
  send(message: { prompt: string; mode: 'immediate' }): Promise<unknown>;
  abort(): Promise<unknown>;
  rpc: {
    model: { switchTo(choice: { modelId: string; reasoningEffort?: string }): Promise<unknown> };
    interruptMainTurn(options: object): Promise<unknown>;
    tasks: {
      register(task: object): Promise<{ task: { id: string; sequence: number } }>;
      update(change: { id: string; sequence: number; update: { kind: 'completed' } }): Promise<unknown>;
    };
  };
}
