// The part of OpenCode's plugin interface that aac uses.
import type { JsonObject } from '../../../../protocol/json.js';

export interface ModelReference {
  providerID: string;
  modelID: string;
  variant?: string;
}

export interface UserMessage {
  agent: string;
  model: ModelReference;
  system?: unknown;
  format?: unknown;
  tools?: unknown;
}

export interface StoredMessage {
  info: { id: string; sessionID: string; role: string };
  parts: JsonObject[];
}

interface Response {
  data?: unknown;
  error?: unknown;
}

export interface Client {
  config: { providers(): Promise<Response> };
  tui: { showToast(request: { body: JsonObject }): Promise<Response> };
  session: {
    abort(request: { path: { id: string } }): Promise<Response>;
    prompt(request: { path: { id: string }; body: JsonObject }): Promise<Response>;
  };
}

export interface Hooks {
  /** OpenCode does not wait for this one. */
  event(input: { event: { type: string; properties?: JsonObject } }): Promise<void>;
  'chat.message'(input: { sessionID: string }, output: { message: UserMessage; parts: JsonObject[] }): Promise<void>;
  'experimental.chat.messages.transform'(input: unknown, output: { messages: StoredMessage[] }): Promise<void>;
  'chat.params'(input: {
    sessionID: string;
    agent: string;
    model: { id: string; providerID: string };
    message: UserMessage;
  }): Promise<void>;
  'tool.execute.before'(
    input: { tool: string; sessionID: string; callID: string },
    output: { args: unknown },
  ): Promise<void>;
  'shell.env'(input: unknown, output: { env: Record<string, string> }): Promise<void>;
  dispose(): Promise<void>;
}
