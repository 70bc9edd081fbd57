import { readdir, readFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { extname, join } from 'node:path';
import { packageFile } from '../../system/package/paths.js';
import { HttpError } from '../server/route.js';

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

/** Nothing inline, nothing from elsewhere, and no way to turn a string into markup. */
const PAGE_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join('; ');

/** Only a name that the folder lists is served, so no path leads out of it. */
export async function sendAsset(response: ServerResponse, name: string): Promise<void> {
  const folder = packageFile('dist/dashboard');
  const type = CONTENT_TYPES[extname(name)];
  if (!type || !(await readdir(folder)).includes(name)) throw new HttpError(404, `there is no asset ${name}`);
  const content = await readFile(join(folder, name));
  response.writeHead(200, { 'content-type': type, 'content-security-policy': PAGE_POLICY }).end(content);
}
