/** Names the run's socket to the plugin. */
export const SOCKET_VARIABLE = 'AAC_CLINE_SOCKET';

export type Call = { toolCallId: string; toolName: string; input: unknown };

/** What the plugin asks while it holds Cline: before a tool call, or without one before a request. */
export type Report = { agent: string; conversation: string | undefined; iteration: number; call?: Call };

export type Answer = { stop?: string; message?: string; refusal?: string };
