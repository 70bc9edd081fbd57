// This runs at every step of an agent, so it imports next to nothing.
import { existsSync, writeSync } from 'node:fs';
import { askSupervisor } from '../../protocol/hook-socket.js';
import { hooksAreOff } from '../../protocol/hooks.js';
import { asObject, type JsonObject, parseObject } from '../../protocol/json.js';
import { loadCached } from '../package/load-cached.js';
import { serverSocket } from '../server/address.js';
import { dataFolder } from '../settings/home.js';
import type * as Standalone from './hook-loop.cached.js';
import type { HookRequest } from './request.js';

const DEFAULT_BUDGET_MS = 400;
/** Long enough to hand the payload over. */
const MIN_WAIT_MS = 50;
const MAX_BUDGET_MS = 600_000;

/** Answers the hook payload on stdin and exits 0. This is the boundary at which a hook fails open. */
export function runHook(harness: string): void {
  const { env } = process;
  const given = Number(env.AAC_HOOK_BUDGET_MS || Number.NaN);
  const budget = given >= 0 ? Math.min(given, MAX_BUDGET_MS) : DEFAULT_BUDGET_MS;
  const deadline = Date.now() + budget;
  process.on('uncaughtException', leave).on('unhandledRejection', leave);

  const chunks: Buffer[] = [];
  const inputTimer = setTimeout(leave, Math.max(budget, DEFAULT_BUDGET_MS));
  process.stdin.on('data', (chunk: Buffer) => chunks.push(chunk));
  process.stdin.on('end', () => {
    clearTimeout(inputTimer);
    const payload = hooksAreOff(env) ? undefined : parseObject(Buffer.concat(chunks).toString().trim());
    if (!payload) return leave();
    void answer({ request: 'hook', harness, payload, cwd: process.cwd(), env, deadline }).then(print);
  });
}

async function answer(request: HookRequest): Promise<JsonObject> {
  const home = dataFolder(request.env);
  if (existsSync(serverSocket(home)) || process.platform === 'win32') {
    // A server that is only slow still does the work, and keeps its advice for the next hook.
    const timer = setTimeout(leave, Math.max(MIN_WAIT_MS, request.deadline - Date.now()));
    const output = asObject((await askSupervisor(serverSocket(home), request, 0)).output);
    clearTimeout(timer);
    if (output) return output;
  }
  return loadCached<typeof Standalone>('hook-loop').answerAlone(home, request);
}

function print(output: JsonObject): void {
  let rest = Buffer.from(Object.keys(output).length > 0 ? JSON.stringify(output) : '');
  while (rest.length > 0) {
    try {
      rest = rest.subarray(writeSync(1, rest));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
    }
  }
  leave();
}

function leave(): void {
  process.exit(0);
}
