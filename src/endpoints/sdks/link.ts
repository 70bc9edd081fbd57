import { existsSync } from 'node:fs';
import { type Link, warn } from '../../../bridges/kit/sdk/link.js';
import { createClient } from '../../../protocol/client.js';
import { fallbackDecision } from '../../../protocol/fallback.js';
import { HOOK_TIMEOUT_MS } from '../../../protocol/hooks.js';
import { messageOf } from '../../system/setup-error.js';

export interface AacOptions {
  /** A run of your own, from `createRuntime` or `createClient`, which you close. Default: the one of this process. */
  run?: Link;
}

const ABSENT: Link = { emit: () => undefined, decide: async () => fallbackDecision('aac-0', 'aac_absent') };

let ofThisProcess: Promise<Link> | undefined;

/** The run that an SDK's agent joins. It never rejects. */
export function linkFor({ run }: AacOptions): Promise<Link> {
  if (process.env.AAC_DISABLE === '1') return Promise.resolve(ABSENT);
  if (run) return Promise.resolve(run);
  ofThisProcess ??= process.env.AAC_PROTOCOL === '1' ? joinProxy() : startAlone();
  return ofThisProcess;
}

async function joinProxy(): Promise<Link> {
  // A program in a container may be given the variable, and not the socket.
  const { AAC_SOCKET = '' } = process.env;
  const socket = existsSync(AAC_SOCKET) ? AAC_SOCKET : undefined;
  // An answer may wait for the user's checkers.
  const client = createClient({ socket, timeoutMs: HOOK_TIMEOUT_MS });
  client.emit({ type: 'hello', keep_stdin: true });
  return client;
}

async function startAlone(): Promise<Link> {
  try {
    const { createRuntime } = await import('../../runs/runtime.js');
    const runtime = await createRuntime({ onWarning: warn });
    process.once('beforeExit', () => void runtime.close());
    return runtime;
  } catch (error) {
    warn(`${messageOf(error)}; the agent goes on with no ledger and no limits`);
    return ABSENT;
  }
}
