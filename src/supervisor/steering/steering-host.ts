import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import type { Command, SteeringHost } from '../../../protocol/bridge.js';
import { HOOK_TIMEOUT_MS } from '../../../protocol/hooks.js';
import type { JsonObject } from '../../../protocol/json.js';
import { buildLadder } from '../../controller/ladder.js';
import { packageFile } from '../../system/package/paths.js';
import type { AgentProcess } from '../agent-process.js';
import type { Connection } from '../connection.js';
import { serveHooks } from './hook-server.js';
import { forbiddenIn } from './permissions.js';

const HOOK_DEADLINE_MS = HOOK_TIMEOUT_MS - 5000;

export interface SteeringParts {
  connection: Connection;
  command: Command;
  stdin: (Readable & { isTTY?: boolean }) | undefined;
  maxLineBytes: number;
  /** Resolves when the run must end, which ends the wait for the user's input too. */
  cutShort: Promise<unknown>;
  /** The latest process, if one has started. */
  agent(): AgentProcess | undefined;
}

/** What a bridge may do to steer, and the function that clears up after it. */
export function createSteeringHost(parts: SteeringParts): { host: SteeringHost; close(): void } {
  const { connection, command, stdin, maxLineBytes, cutShort, agent } = parts;
  const { run, guard } = connection;
  const { config } = run.state;
  const cleanUps: (() => void)[] = [];
  let scratch: string | undefined;

  const scratchFolder = (): string => {
    if (scratch === undefined) {
      const folder = mkdtempSync(join(tmpdir(), 'aac-'));
      cleanUps.push(() => rmSync(folder, { recursive: true, force: true }));
      scratch = folder;
    }
    return scratch;
  };
  const inTime = (handler: (payload: JsonObject) => Promise<JsonObject>, payload: JsonObject): Promise<JsonObject> =>
    new Promise((resolve) => {
      const timer = setTimeout(resolve, HOOK_DEADLINE_MS, {}).unref();
      agent()?.touch();
      void guard
        .attemptAsync(guard.bridge, () => handler(payload))
        .then((answer) => {
          clearTimeout(timer);
          resolve(answer ?? {});
        });
    });

  const host: SteeringHost = {
    ...connection.host,
    command,
    ladder: buildLadder(config).map((rung) => rung.id),
    mayVeto: forbiddenIn(config).length > 0 || config.tool_scope !== undefined,
    decide: async (request) => connection.ask(request),
    send: (line) => void agent()?.send(JSON.stringify(line)),
    print: (text) => agent()?.print(text),
    endInput: () => agent()?.endInput(),
    interrupt: () => agent()?.terminate(),
    readInput: (patienceMs) =>
      stdin === undefined || stdin.isTTY ? Promise.resolve(Buffer.alloc(0)) : readAll(stdin, patienceMs, cutShort),
    scratchFolder,
    builtFile: (name) => packageFile(`dist/${name}`),
    async serveHooks(handler) {
      const answer = (payload: JsonObject): Promise<JsonObject> => inTime(handler, payload);
      const server = await serveHooks({ run: run.id, folder: scratchFolder(), maxLineBytes, answer });
      cleanUps.unshift(server.close);
      return server;
    },
  };
  return {
    host,
    close() {
      for (const cleanUp of cleanUps.splice(0)) cleanUp();
    },
  };
}

function readAll(stdin: Readable, patienceMs: number | undefined, cutShort: Promise<unknown>): Promise<Buffer> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    const take = (chunk: Buffer): void => {
      clearTimeout(timer);
      chunks.push(chunk);
    };
    const finish = (): void => {
      clearTimeout(timer);
      stdin.off('data', take).pause();
      resolve(Buffer.concat(chunks));
    };
    const timer = patienceMs === undefined ? undefined : setTimeout(finish, patienceMs);
    void cutShort.then(finish);
    if (stdin.readableEnded) finish();
    else stdin.on('data', take).once('end', finish).once('error', finish).resume();
  });
}
