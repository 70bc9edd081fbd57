import { ndjson } from '../../support/aac.js';
import type { serving } from '../server/serving.js';

export type Server = Awaited<ReturnType<typeof serving>>;

/** A live run on the server, fed over HTTP. */
export async function liveRun({ call }: Server) {
  const { run } = JSON.parse((await call('POST', '/v1/runs')).text);
  return {
    run: run as string,
    say: (...lines: object[]) => call('POST', `/v1/runs/${run}`, { body: ndjson(...lines) }),
    close: () => call('DELETE', `/v1/runs/${run}`),
  };
}

/** A whole run of these lines, which is in the store when this resolves. */
export async function storedRun(server: Server, ...lines: object[]) {
  const live = await liveRun(server);
  await live.say(...lines);
  await live.close();
  return live.run;
}
