import { rmSync } from 'node:fs';
import { HARNESS_BRIDGES } from '../../../bridges/index.js';
import type { HookPlace, HookReader } from '../../../protocol/hooks.js';
import type { JsonObject } from '../../../protocol/json.js';
import type { LedgerPort } from '../../store/ledger-port.js';
import type { Redact } from '../../system/redaction/redact.js';
import { messageOf } from '../../system/setup-error.js';
import { createHookHost } from './hook-host.js';
import { leaveRun, resumeRun, storeRun } from './hook-run.js';
import type { HookRequest } from './request.js';
import { createSession, readSession, sessionPath, writeSession } from './session-file.js';
import { withSessionLock } from './session-lock.js';
import { forgetStatedCost, statedCost } from './stated-cost.js';
import { sweepSessions } from './sweep.js';

export interface HookServices {
  home: string;
  ledger: LedgerPort;
  /** How long to wait for other hooks of the same session. */
  lockWaitMs: number;
  /** Masks the secrets of the agent's environment, when that is not this process's. */
  redact?: Redact;
  /** Takes the output as soon as the session is saved, so that the agent does not wait for the store. */
  replyEarly?(output: JsonObject): void;
}

/** Feeds one hook to the loop, and gives its output. The session's file holds all state, so any process can do it. */
export async function answerHook(services: HookServices, request: HookRequest): Promise<JsonObject> {
  const arrivedAt = Date.now();
  const reader = await readerOf(request);
  const place = reader?.locate(request.payload);
  if (!reader || !place) return {};
  const path = sessionPath(services.home, request.harness, place.session);
  const turn = (): Promise<JsonObject> => takeTurn(services, request, { reader, place, path, arrivedAt });
  return (await withSessionLock(path, services.lockWaitMs, turn)) ?? {};
}

interface Call {
  reader: HookReader;
  place: HookPlace;
  path: string;
  arrivedAt: number;
}

async function takeTurn(services: HookServices, request: HookRequest, call: Call): Promise<JsonObject> {
  const { reader, place, path, arrivedAt } = call;
  const { harness, payload, deadline } = request;
  const earlier = readSession(path);
  if (!earlier && place.moment === 'exit') return {};
  const session = earlier ?? createSession(harness, place.cwd ?? request.cwd, arrivedAt, reader.createMemory());
  const facts = {
    place,
    joinsLate: !earlier && place.moment === 'work',
    isNewRun: !earlier?.run,
    statedUsd: statedCost(path),
  };
  const run = await resumeRun(services, session, { env: request.env, place, visibility: reader.visibility });
  const host = createHookHost(run, session, { ...facts, deadline, env: request.env, redact: services.redact });
  const output = await reader.answer(payload, host).catch((error) => {
    run.warn(`the ${harness} bridge failed (${messageOf(error)}); the agent goes on`, 'bridge');
    return {};
  });

  await leaveRun(session, run, place.moment === 'exit');
  if (services.replyEarly && session.inTurn && !run.state.stop) {
    writeSession(path, session);
    services.replyEarly(output);
  }
  await storeRun(services.ledger, session, run);
  if (place.moment === 'exit') forgetStatedCost(path);
  if (place.moment === 'exit' && session.unsent.length === 0) rmSync(path, { force: true });
  else writeSession(path, session);
  if (!earlier) await sweepSessions(services);
  return output;
}

/** A bridge that the settings add is looked for last, because reading them is slow. */
async function readerOf({ harness, cwd, env }: HookRequest): Promise<HookReader | undefined> {
  const shipped = HARNESS_BRIDGES.find(({ name }) => name === harness);
  if (shipped) return shipped.hookReader?.();
  const [{ loadSettings }, { availableBridges }] = await Promise.all([
    import('../../settings/load.js'),
    import('../../runs/bridges.js'),
  ]);
  const bridges = await availableBridges(await loadSettings({ cwd, env }));
  return bridges.find(({ name }) => name === harness)?.hookReader?.();
}
