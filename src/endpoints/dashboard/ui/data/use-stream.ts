import { useEffect, useState } from 'react';
import type { StoredDecision } from '../../../../store/run-queries.js';

const KEPT = 50;
const RETRY_MS = 1000;

export interface Stream {
  connection: 'connecting' | 'live' | 'lost';
  /** Newest first. */
  decisions: StoredDecision[];
}

/** Fires `change` when what the page shows may be out of date. */
export const storeChanges = new EventTarget();

/** Follows the server's events. A hidden tab lets go, since a browser allows only six connections to one server. */
export function useStream(): Stream {
  const [connection, setConnection] = useState<Stream['connection']>('connecting');
  const [decisions, setDecisions] = useState<StoredDecision[]>([]);

  useEffect(() => {
    let source: EventSource | undefined;
    let retry: number | undefined;
    let position = '';
    const disconnect = (): void => {
      clearTimeout(retry);
      source?.close();
    };
    const connect = (): void => {
      disconnect();
      if (document.hidden) return;
      source = new EventSource(position === '' ? '/api/events' : `/api/events?after=${position}`);
      source.addEventListener('open', () => setConnection('live'));
      source.addEventListener('decision', ({ data, lastEventId }) => {
        position = lastEventId;
        setDecisions((earlier) => [JSON.parse(data) as StoredDecision, ...earlier.slice(0, KEPT - 1)]);
      });
      source.addEventListener('change', ({ lastEventId }) => {
        position = lastEventId || position;
        storeChanges.dispatchEvent(new Event('change'));
      });
      source.addEventListener('error', () => {
        setConnection('lost');
        // The browser resumes by itself, except after a refusal.
        if (source?.readyState === EventSource.CLOSED) retry = window.setTimeout(connect, RETRY_MS);
      });
    };
    connect();
    document.addEventListener('visibilitychange', connect);
    return () => {
      document.removeEventListener('visibilitychange', connect);
      disconnect();
    };
  }, []);

  return { connection, decisions };
}
