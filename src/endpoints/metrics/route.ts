import type { Mount } from '../server/route.js';

export const metricsRoute: Mount = ({ loaded }) => [
  {
    method: 'GET',
    path: '/metrics',
    access: 'anyone',
    async handle({ response }) {
      const { renderMetrics } = await import('./metrics.js');
      const { contentType, body } = await renderMetrics(loaded.home);
      response.writeHead(200, { 'content-type': contentType }).end(body);
    },
  },
];
