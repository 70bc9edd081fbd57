import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { packageFile } from '../../system/package/paths.js';
import type { ServerContext } from '../server/route.js';
import type { QueryInput, QueryName, QueryResult, Reply } from './store-reader.js';

export type Read = <Name extends QueryName>(name: Name, input: QueryInput<Name>) => Promise<Reply<QueryResult<Name>>>;

/** Queries run one at a time on a thread that starts with the first, so that a slow one never keeps a hook waiting. */
export function readerThread(server: ServerContext): Read {
  let worker: Worker | undefined;
  let queue: Promise<unknown> = Promise.resolve();
  let isClosed = false;
  server.onClose(() => {
    isClosed = true;
    return worker?.terminate();
  });

  const ask = async (message: unknown): Promise<never> => {
    if (isClosed) return { unreadable: 'the server is ending' } as never;
    worker ??= new Worker(packageFile('dist/dashboard-reader.cjs'), { workerData: server.loaded.home, execArgv: [] });
    worker.postMessage(message);
    try {
      return (await once(worker, 'message'))[0] as never;
    } catch (error) {
      // The thread has died with this query. The next one starts another.
      worker = undefined;
      throw error;
    }
  };
  return (name, input) => {
    const reply = queue.then(() => ask([name, input]));
    queue = Promise.allSettled([reply]).then(() => undefined);
    return reply;
  };
}
