import { useEffect, useState } from 'react';
import type { Unreadable } from '../../api.js';
import { watched } from './server-watch.js';
import { storeChanges } from './use-stream.js';

const MIN_PAUSE_MS = 750;
/** Resting this many times as long as an answer took keeps a large store from busying the server. */
const PAUSE_FACTOR = 4;
/** A process that dies, and midnight, change the answer with no write to the store. */
const REFRESH_MS = 15_000;
/** The answer to the last question stays this long, so that a quick answer to the next comes with no flicker. */
const HANDOVER_MS = 400;

export interface Problem {
  title: string;
  detail: string;
}

/** Neither, until the first answer has come. */
export type Answer<Value> = { value?: Value; problem?: Problem };

/** A route's answer, kept up to date. */
export function useApi<Value extends object>(path: string): Answer<Value> {
  const [state, setState] = useState<Answer<Value> & { path?: string }>({});

  useEffect(() => {
    const left = new AbortController();
    const { signal } = left;
    let [isStale, isBusy] = [false, false];
    const refresh = async (): Promise<void> => {
      isStale = true;
      if (isBusy) return;
      isBusy = true;
      while (isStale && !signal.aborted) {
        isStale = false;
        const began = performance.now();
        const answer = await watched(ask<Value>(path, signal));
        if (signal.aborted) return;
        // While the server is away the last figures stay, but never under another question's heading.
        setState((last) => (answer ? { ...answer, path } : last.path === path ? last : { problem: NO_SERVER }));
        const pause = Math.max(MIN_PAUSE_MS, PAUSE_FACTOR * (performance.now() - began));
        await new Promise((resolve) => setTimeout(resolve, pause));
      }
      isBusy = false;
    };
    void refresh();
    storeChanges.addEventListener('change', refresh, { signal });
    const timer = setInterval(() => document.hidden || refresh(), REFRESH_MS);
    const handover = setTimeout(() => setState((last) => (last.value && last.path !== path ? {} : last)), HANDOVER_MS);
    return () => {
      clearTimeout(handover);
      left.abort();
      clearInterval(timer);
    };
  }, [path]);

  return state;
}

const REFUSALS: Record<number, string> = { 401: 'Not signed in', 404: 'Not found' };
const NO_SERVER: Problem = { title: 'The server does not answer', detail: '`aac dashboard` starts it again.' };

/** Undefined when the server cannot be reached. */
async function ask<Value extends object>(path: string, signal: AbortSignal): Promise<Answer<Value> | undefined> {
  try {
    const response = await fetch(path, { signal });
    const body = (await response.json()) as Value & Partial<Unreadable> & { error?: string };
    if (body.unreadable) return { problem: { title: 'The store cannot be read', detail: body.unreadable } };
    if (response.ok) return { value: body };
    return { problem: { title: REFUSALS[response.status] ?? 'That failed', detail: body.error ?? '' } };
  } catch {
    return undefined;
  }
}
