import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Read } from './reader-thread.js';

const POLL_MS = 250;
const RETRY_MS = 1000;
const HEARTBEAT_MS = 15_000;
/** A client that takes nothing for this long is cut off. It loses nothing, since it can resume. */
const STALLED_MS = 60_000;

/**
 * Sends the decisions after a position, and says when anything else in the store has changed, until the client leaves.
 * The store is the only buffer: the next page is not read before the client has taken the last.
 */
export async function streamEvents(response: ServerResponse, read: Read, after: number | undefined): Promise<void> {
  response.setTimeout(STALLED_MS, () => response.destroy());
  await send(response, `retry: ${RETRY_MS}\n\n`);
  let position = after;
  let version: unknown;
  let sentAt = performance.now();

  while (!response.destroyed) {
    const reply = await read('news', { after: position });
    const news = 'value' in reply ? reply.value : undefined;
    let text = news?.decisions.map((decision) => frame('decision', decision, decision.position)).join('') ?? '';
    position = news?.position ?? position;
    const latest = news?.version ?? JSON.stringify(reply);
    // It has an ID too, so that a client that has seen no decision yet knows where to resume.
    if (!news?.hasMore && latest !== version) {
      text += frame('change', news ? {} : reply, position);
      version = latest;
    }
    if (text !== '' || performance.now() - sentAt > HEARTBEAT_MS) {
      await send(response, text || ':\n\n');
      sentAt = performance.now();
    }
    if (!news?.hasMore) await sleep(POLL_MS);
  }
}

function frame(event: string, data: unknown, id: number | undefined): string {
  return `${id === undefined ? '' : `id: ${id}\n`}event: ${event}\ndata: ${JSON.stringify(data)}\n\n`;
}

/** Resolves when there is room for more, or the client has gone. */
function send(response: ServerResponse, text: string): Promise<void> | undefined {
  if (response.destroyed || response.write(text)) return undefined;
  return new Promise((resolve) => {
    const done = (): void => {
      response.off('drain', done).off('close', done);
      resolve();
    };
    response.on('drain', done).on('close', done);
  });
}
