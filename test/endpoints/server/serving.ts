import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { sandbox, until } from '../../support/aac.js';

/** The built `aac serve` on a free port. */
export async function serving(box = sandbox()) {
  const started = box.start(['serve', '--port', '0', '--json']);
  await until(() => started.soFar().stdout.endsWith('\n') || started.child.exitCode !== null);
  if (started.child.exitCode !== null) throw new Error(started.soFar().stderr);
  const { url, socket, token_file } = JSON.parse(started.soFar().stdout);
  const token = readFileSync(token_file, 'utf8').trim();

  /** Not `fetch`, which would not send another Host. */
  const call = (method: string, path: string, options: { body?: string; headers?: Record<string, string> } = {}) =>
    new Promise<{ status?: number; text: string }>((resolve, reject) => {
      const headers = options.headers ?? { authorization: `Bearer ${token}` };
      request(url + path, { method, headers }, async (response) => {
        resolve({ status: response.statusCode, text: Buffer.concat(await response.toArray()).toString() });
      })
        .on('error', reject)
        .end(options.body);
    });
  return {
    ...started,
    box,
    url: url as string,
    socket: socket as string,
    token,
    tokenFile: token_file as string,
    call,
  };
}
