import { useSyncExternalStore } from 'react';

export interface Route {
  section: 'overview' | 'runs' | 'skills';
  /** As the address has it, so already escaped. */
  run?: string;
  query: URLSearchParams;
}

export function useRoute(): Route {
  const hash = useSyncExternalStore(onHashChange, () => location.hash);
  const [path = '', query] = hash.split('?');
  const [, section, run] = path.split('/');
  return {
    section: section === 'runs' || section === 'skills' ? section : 'overview',
    run,
    query: new URLSearchParams(query),
  };
}

export function runLink(run: string): string {
  return `#/runs/${encodeURIComponent(run)}`;
}

function onHashChange(notify: () => void): () => void {
  addEventListener('hashchange', notify);
  return () => removeEventListener('hashchange', notify);
}
