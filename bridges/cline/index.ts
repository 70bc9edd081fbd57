import type { Bridge } from '../../protocol/bridge.js';
import { asObject } from '../../protocol/json.js';
import { readCommand, taskCommand } from './command.js';
import { logFolders } from './log/folders.js';
import { LEVERS, observe } from './observe.js';
import { ClineStream } from './stream.js';

export const cline: Bridge = {
  name: 'cline',
  executable: 'cline',
  levers: LEVERS,
  detectCommand: (command) => !readCommand(command).isWrapper,
  detectLine: ({ type, event }) => type === 'agent_event' && 'parentAgentId' in (asObject(event) ?? {}),
  observe: (host) => observe(host, new ClineStream(host)),
  steer: async (host) => (await import('./steer.js')).steer(host),
  taskCommand,
  resumes: false,
  flagsToEdit: async (host) => (await import('./edit-permission.js')).flagsToEdit(host),
  logFolders,
  logReader: async () => (await import('./log/reader.js')).logReader,
};
