import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

type Pairs = { key: string; value: Record<string, unknown> }[];

const valuesOf = (pairs: Pairs) => Object.fromEntries(pairs.map(({ key, value }) => [key, Object.values(value)[0]]));

/** An OTLP/HTTP receiver on loopback. With no status it takes each request and never answers. */
export async function collector({ status }: { status?: number } = { status: 200 }) {
  const requests: { url?: string; headers: IncomingHttpHeaders; body: Buffer }[] = [];
  const server = createServer((request, response) => {
    const chunks: Buffer[] = [];
    request.on('data', (chunk) => chunks.push(chunk));
    request.on('end', () => {
      requests.push({ url: request.url, headers: request.headers, body: Buffer.concat(chunks) });
      if (status) response.writeHead(status).end();
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    requests,
    env: { OTEL_EXPORTER_OTLP_ENDPOINT: endpoint, OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json' },
    spans: () =>
      requests
        .flatMap(({ body }) => JSON.parse(body.toString()).resourceSpans)
        .flatMap(({ resource, scopeSpans }) =>
          scopeSpans[0].spans.map((span: { attributes: Pairs; events: { name: string; attributes: Pairs }[] }) => ({
            ...span,
            resource: valuesOf(resource.attributes),
            attributes: valuesOf(span.attributes),
            events: span.events.map(({ name, attributes }) => ({ name, ...valuesOf(attributes) })),
          })),
        ),
  };
}
