import { readerThread } from '../dashboard/reader-thread.js';
import type { Mount } from '../server/route.js';

export const metricsRoute: Mount = (server) => {
  const read = readerThread(server);
  return [
    {
      method: 'GET',
      path: '/metrics',
      access: 'anyone',
      async handle({ response }) {
        const [{ renderMetrics }, reply] = await Promise.all([import('./metrics.js'), read('readings', {})]);
        if (!('value' in reply)) throw new Error('missing' in reply ? reply.missing : reply.unreadable);
        const { contentType, body } = await renderMetrics(reply.value);
        response.writeHead(200, { 'content-type': contentType }).end(body);
      },
    },
  ];
};
