// This runs at every step of an agent, so it imports next to nothing.
import { runHookProgram, within } from '../../../bridges/kit/hook-program.js';
import { askSupervisor } from '../../../bridges/kit/hook-socket.js';
import { hooksAreOff } from '../../../protocol/hooks.js';
import { asObject, type JsonObject } from '../../../protocol/json.js';
import { dataFolder } from '../../settings/home.js';
import { serverSocket } from '../../settings/server/address.js';
import { loadCached } from '../../system/package/load-cached.js';
import type * as HookLoop from './hook-loop.cached.js';
import { type HookRequest, waitEnd } from './request.js';

const DEFAULT_BUDGET_MS = 400;
const MAX_BUDGET_MS = 600_000;

/** Answers the hook payload on stdin, through the server if one is up, and exits 0. */
export function runHook(harness: string): void {
  const { env } = process;
  const given = Number(env.AAC_HOOK_BUDGET_MS || Number.NaN);
  const budgetMs = given >= 0 ? Math.min(given, MAX_BUDGET_MS) : DEFAULT_BUDGET_MS;
  const deadline = Date.now() + budgetMs;
  const answer = async (payload: JsonObject): Promise<JsonObject> => {
    // The payload is read even so, so that the harness does not write to a closed pipe.
    if (hooksAreOff(env)) return {};
    const home = dataFolder(env);
    const request: HookRequest = { request: 'hook', harness, payload, cwd: process.cwd(), env, deadline };
    return (await askServer(home, request)) ?? loadCached<typeof HookLoop>('hook-loop').answerAlone(home, request);
  };
  runHookProgram(answer, Math.max(budgetMs, DEFAULT_BUDGET_MS));
}

/** `undefined` when no server takes it. One that is only slow still does the work, and the next hook has its advice. */
async function askServer(home: string, request: HookRequest): Promise<JsonObject | undefined> {
  const reply = await within(waitEnd(request) - Date.now(), askSupervisor(serverSocket(home), request, 0));
  return reply === undefined ? {} : asObject(reply.output);
}
