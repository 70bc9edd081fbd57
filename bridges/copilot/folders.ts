import { join } from 'node:path';
import type { Environment } from '../../protocol/bridge.js';
import { homeOf } from '../kit/log-places.js';

export function copilotFolder(env: Environment, home = homeOf(env)): string {
  return env.COPILOT_HOME || join(home, '.copilot');
}

/** Each session has a folder here. The first versions kept a file `ID.jsonl` instead. */
export function sessionsFolder(env: Environment): string {
  return join(copilotFolder(env), 'session-state');
}

export function logOf(session: string, env: Environment): string {
  return join(sessionsFolder(env), session, 'events.jsonl');
}
