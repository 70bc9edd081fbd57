import { setImmediate as nextTurn } from 'node:timers/promises';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { SettingsPlace } from '../../settings/load.js';
import { VERSION } from '../../system/package/paths.js';
import type { Advisor } from './advisor.js';
import { skillTools } from './skill-tools.js';
import { controllerTools } from './tools.js';

export interface McpOptions extends SettingsPlace {
  warn(message: string): void;
  /** Resolves when the client has gone, or aac is told to end. */
  ended: Promise<unknown>;
}

/** Serves MCP on stdin and stdout. Calls are answered in order, and those under way are finished at the end. */
export async function serveMcp({ warn, ended, ...place }: McpOptions): Promise<void> {
  let advisor: Promise<Advisor> | undefined;
  const loadAdvisor = (): Promise<Advisor> => {
    advisor ??= import('./advisor.js').then((loaded) => new loaded.Advisor(place));
    return advisor;
  };
  const isOff = place.env.AAC_DISABLE === '1';
  const tools = [...controllerTools(place, loadAdvisor), ...(isOff ? [] : await skillTools(place, warn))];

  const server = new McpServer({ name: 'aac', version: VERSION });
  let answered: Promise<unknown> = Promise.resolve();
  for (const { name, description, input, isReadOnly, handle } of tools) {
    const annotations = { readOnlyHint: isReadOnly, destructiveHint: false, openWorldHint: false };
    const tool = server.registerTool(name, { description, inputSchema: input, annotations }, async (given) => {
      const answering = answered.then(() => handle(given as never));
      answered = Promise.allSettled([answering]);
      const answer = await answering;
      return { content: [{ type: 'text', text: JSON.stringify(answer) }], structuredContent: { ...answer } };
    });
    // A server with no tools at all would answer a request for their list with an error.
    if (isOff) tool.disable();
  }
  server.server.onerror = (error) => warn(`a message from the MCP client was dropped: ${error.message}`);
  await server.connect(new StdioServerTransport());

  await ended;
  // The SDK starts a call, and sends its answer, a few promises later.
  await nextTurn();
  await answered;
  await nextTurn();
  await (await advisor)?.close();
}
