import { useSyncExternalStore } from 'react';

export interface Route {
  section: 'overview' | 'runs' | 'trials' | 'skills';
  /** As the address has it, so already escaped. */
  run?: string;
  query: URLSearchParams;
}

export function useRoute(): Route {
  const hash = useSyncExternalStore(onHashChange, () => location.hash);
  const { path, query } = split(hash);
  const [, section, run] = path.split('/');
  return {
    section: section === 'runs' || section === 'trials' || section === 'skills' ? section : 'overview',
    run,
    query,
  };
}

export function runLink(run: string): string {
  return `#/runs/${encodeURIComponent(run)}`;
}

/** An empty value leaves its name out. */
export type Query = Record<string, string | number>;

/** The runs behind a figure, dearest first. */
export function runsLink(filter: Query): string {
  return withQuery('#/runs', { ...filter, sort: 'cost' });
}

/** It adds no step to the history, so Back leaves the page rather than undoing a search letter by letter. */
export function changeQuery(changes: Query): void {
  history.replaceState(null, '', withQuery(location.hash, changes));
  dispatchEvent(new HashChangeEvent('hashchange'));
}

function withQuery(hash: string, changes: Query): string {
  const { path, query } = split(hash);
  for (const [name, value] of Object.entries(changes)) {
    if (value === '') query.delete(name);
    else query.set(name, String(value));
  }
  return [path, String(query)].filter(Boolean).join('?');
}

function split(hash: string): { path: string; query: URLSearchParams } {
  const [path = '', ...query] = hash.split('?');
  return { path, query: new URLSearchParams(query.join('?')) };
}

function onHashChange(notify: () => void): () => void {
  addEventListener('hashchange', notify);
  return () => removeEventListener('hashchange', notify);
}
