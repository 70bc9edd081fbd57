import { askSupervisor } from '../hook-socket.js';
import { createHooks } from './plugin/hooks.js';
import type { Client, Hooks } from './plugin/opencode-api.js';
import { SOCKET_VARIABLE } from './reports.js';

/** The plugin for one run. OpenCode calls every export, so there must be no other. */
export default async function aac({ client }: { client: Client }): Promise<Partial<Hooks>> {
  const socket = process.env[SOCKET_VARIABLE];
  if (!socket) return {};
  return {
    ...createHooks(client, (payload) => askSupervisor(socket, payload)),
    // An OpenCode that the agent starts inherits the plugin, but is no part of this conversation.
    'shell.env': async (_, output) => {
      output.env[SOCKET_VARIABLE] = '';
    },
  };
}
