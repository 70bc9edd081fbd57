import type { Decision } from '../../protocol/decision.js';

/** Writes decisions as JSON. Most differ from the one before only in their ID, and comparing is quicker than writing. */
export function decisionWriter(): (decision: Decision) => string {
  let last: Decision | undefined;
  let afterId = '';
  return (decision) => {
    if (last === undefined || !differOnlyInId(decision, last)) {
      last = { ...decision };
      afterId = JSON.stringify({ ...decision, id: undefined }).slice(1);
    }
    return `{"id":${JSON.stringify(decision.id)},${afterId}`;
  };
}

function differOnlyInId(a: Decision, b: Decision): boolean {
  for (const key in a) if (key !== 'id' && a[key as keyof Decision] !== b[key as keyof Decision]) return false;
  for (const key in b) if (!(key in a)) return false;
  return true;
}
