import type { Bridge } from '../../../protocol/bridge.js';
import { parseRunCommand, taskCommand } from './command.js';
import { type Fork, LEVERS } from './fork.js';
import { logFolders } from './log/folders.js';
import { observeStream } from './stream.js';

/** All of a bridge but `detectLine`, since most lines do not say which fork wrote them. */
export function forkBridge(fork: Fork): Bridge {
  return {
    name: fork.name,
    executable: fork.name,
    levers: LEVERS,
    detectCommand: (command) => parseRunCommand(fork, command) !== undefined,
    observe: (host) => observeStream(fork, host),
    steer: async (host) => (await import('./steer.js')).steerRun(fork, host),
    taskCommand: (task) => taskCommand(fork, task),
    tuner: async () => (await import('./tuner.js')).tunerOf(fork),
    logFolders: (env) => logFolders(fork, env),
    logReader: async () => (await import('./log/reader.js')).logReader(fork),
  };
}
