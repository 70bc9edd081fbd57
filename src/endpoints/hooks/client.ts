// This runs at every step of an agent, so it imports next to nothing.
import { hooksAreOff } from '../../../protocol/hooks.js';
import { asObject, type JsonObject, parseObject } from '../../../protocol/json.js';
import { dataFolder } from '../../settings/home.js';
import { serverSocket } from '../../settings/server/address.js';
import { loadCached } from '../../system/package/load-cached.js';
import { type RawPipes, rawPipes, readUntil, writeAll } from '../../system/raw-io.js';
import type * as HookLoop from './hook-loop.cached.js';
import { type HookRequest, waitEnd } from './request.js';

const DEFAULT_BUDGET_MS = 400;
const MAX_BUDGET_MS = 600_000;
const [STDIN, STDOUT] = [0, 1];

/** Answers the hook payload on stdin and exits 0. This is the boundary at which a hook fails open. */
export function runHook(harness: string): void {
  const leave = (): never => process.exit(0);
  process.on('uncaughtException', leave);
  answer(harness)
    .then(
      (output) =>
        Object.keys(output).length > 0 && writeAll(STDOUT, JSON.stringify(output), Date.now() + DEFAULT_BUDGET_MS),
    )
    .then(leave, leave);
}

async function answer(harness: string): Promise<JsonObject> {
  const { env } = process;
  const given = Number(env.AAC_HOOK_BUDGET_MS || Number.NaN);
  const deadline = Date.now() + (given >= 0 ? Math.min(given, MAX_BUDGET_MS) : DEFAULT_BUDGET_MS);
  const pipes = rawPipes();
  pipes?.unblock(STDIN);
  // Read even when hooks are off, so that the harness does not write to a closed pipe.
  const input = readUntil(STDIN, 'input', Math.max(deadline, Date.now() + DEFAULT_BUDGET_MS));
  const payload = hooksAreOff(env) ? undefined : parseObject(input?.trim() ?? '');
  if (!payload) return {};

  const home = dataFolder(env);
  const request: HookRequest = { request: 'hook', harness, payload, cwd: process.cwd(), env, deadline };
  const loop = (): typeof HookLoop => loadCached<typeof HookLoop>('hook-loop');
  const served = pipes ? askServer(pipes, home, request) : await loop().askServerSlowly(home, request);
  return served ?? loop().answerAlone(home, request);
}

/** `undefined` when no server takes it. One that is only slow still does the work, and the next hook has its advice. */
function askServer(pipes: RawPipes, home: string, request: HookRequest): JsonObject | undefined {
  try {
    const socket = pipes.connect(serverSocket(home));
    const end = waitEnd(request);
    const reply = writeAll(socket, `${JSON.stringify(request)}\n`, end) ? readUntil(socket, 'line', end) : undefined;
    return reply === undefined ? {} : asObject(parseObject(reply)?.output);
  } catch {
    // There is no socket, or its server has died.
    return undefined;
  }
}
