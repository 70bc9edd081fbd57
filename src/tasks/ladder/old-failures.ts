import type { TaskState } from '../state.js';
import { namesText } from '../test-results/names-text.js';
import { decisive } from '../verifiers/checks.js';

/** A remark for when several rungs have ended on the same tests, all of which were red before any of them began. */
export function sameOldFailures({ attempts }: TaskState): string | undefined {
  const byRung = new Map<string, string[]>();
  for (const { rung, verdict, evidence } of attempts) {
    const { failures = [], verifier } = decisive(evidence) ?? {};
    if (rung === null || verdict !== 'FAIL' || verifier === 'diff') continue;
    const areOld = failures.every(({ before }) => before === 'failed');
    byRung.set(rung, areOld ? failures.map(({ name }) => name).sort() : []);
  }
  const last = [...byRung.values()].at(-1) ?? [];
  const rungs = [...byRung].filter(([, names]) => names.join('\n') === last.join('\n')).map(([rung]) => rung);
  if (last.length === 0 || rungs.length < 2) return undefined;
  return `${rungs.join(' and ')} left only the same old failures, which were there before: ${namesText(last)}. If they are not this task, name them with --allow-failing`;
}
