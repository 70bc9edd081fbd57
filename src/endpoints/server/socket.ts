import type { Socket } from 'node:net';
import { native } from '../../../bridges/native/index.js';
import type { JsonObject } from '../../../protocol/json.js';
import { openRun } from '../../runs/open-run.js';
import { answerLines } from '../../supervisor/steering/hook-server.js';
import { readStream } from '../../supervisor/transports/read-stream.js';
import { messageOf } from '../../system/setup-error.js';
import type { ServerContext } from './route.js';

/** aac's own clients start each line so, and write it in one piece. */
const REQUEST_START = Buffer.from('{"request":');

/** By the value of a line's `request`. */
export type RequestHandlers = ReadonlyMap<string, (line: JsonObject) => JsonObject | Promise<JsonObject>>;

/** Serves one client of the socket: a request gets one line back, and anything else is a run of the native protocol. */
export function socketClients(
  server: ServerContext,
  handlers: RequestHandlers,
): (client: Socket, first: Buffer) => void {
  const live = new Map<Promise<unknown>, (signal: NodeJS.Signals) => void>();
  server.onClose(() => {
    for (const interrupt of live.values()) interrupt('SIGTERM');
    return Promise.all(live.keys());
  });
  const answer = async (line: JsonObject): Promise<JsonObject> => {
    try {
      return (await handlers.get(String(line.request))?.(line)) ?? {};
    } catch (error) {
      server.warn(`a ${line.request} request failed: ${messageOf(error)}`);
      return {};
    }
  };

  return (client, first) => {
    if (first.subarray(0, REQUEST_START.length).equals(REQUEST_START)) {
      answerLines(client, { maxLineBytes: server.loaded.settings.runtime.max_line_bytes, answer });
      return void client.resume();
    }
    let interrupt: (signal: NodeJS.Signals) => void = () => undefined;
    const interrupted = new Promise<NodeJS.Signals>((resolve) => {
      interrupt = resolve;
    });
    const done: Promise<unknown> = followAgent(server, client, interrupted)
      .catch((error) => {
        server.warn(messageOf(error));
        client.destroy();
      })
      .finally(() => live.delete(done));
    live.set(done, interrupt);
  };
}

async function followAgent(server: ServerContext, client: Socket, interrupted: Promise<NodeJS.Signals>): Promise<void> {
  const context = await server.runContext();
  const { cwd, env, settings } = context;
  const run = await openRun(context, { source: 'socket' });
  const { checkers, runtime } = settings;
  const attachments = {
    bridges: [],
    bridge: native,
    cwd,
    env,
    checkers,
    runtime,
    display: undefined,
    stdout: undefined,
  };
  const stream = { source: client, answerTo: client, answers: true, interrupted };
  const outcome = await readStream(run, { ...attachments, ...stream }).catch(async (error) => {
    await run.finish({ exitCode: null, failed: true });
    throw error;
  });
  await run.finish(outcome.ending);
  if (outcome.error) server.warn(outcome.error);
}
