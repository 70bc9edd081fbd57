import { useSyncExternalStore } from 'react';

const PATIENCE_MS = 1500;

const changes = new EventTarget();
let isSilent = false;

/** Whether the server holds its connections open and answers nothing, as when it is suspended. */
export function useIsServerSilent(): boolean {
  return useSyncExternalStore(onChange, () => isSilent);
}

/** A query may rightly take long. A file never does, so asking for one tells a busy server from a silent one. */
export function watched<Result>(request: Promise<Result>): Promise<Result> {
  const timer = setTimeout(probe, PATIENCE_MS);
  return request.finally(() => clearTimeout(timer));
}

async function probe(): Promise<void> {
  if (isSilent) return;
  const timer = setTimeout(() => setSilent(true), PATIENCE_MS);
  // A refusal is an answer too: the event stream reports a server that is gone.
  await Promise.allSettled([fetch('/assets/icon.svg', { method: 'HEAD', cache: 'no-store' })]);
  clearTimeout(timer);
  setSilent(false);
}

function setSilent(value: boolean): void {
  isSilent = value;
  changes.dispatchEvent(new Event('change'));
}

function onChange(notify: () => void): () => void {
  changes.addEventListener('change', notify);
  return () => changes.removeEventListener('change', notify);
}
