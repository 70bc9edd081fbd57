import type { Attempt, TaskState } from '../state.js';
import { decisive } from '../verifiers/checks.js';

/**
 * A first FAIL is worth a note. After that, only a repair that changed both the work and the failure earns another. A
 * person's rejection always earns one, and does not count.
 */
export function isWorthRepair({ spec, attempts }: TaskState, failed: Attempt): boolean {
  if (failed.reply !== undefined) return true;
  const line = attempts.filter(
    ({ workspace, verdict, number, reply }) =>
      workspace === failed.workspace && verdict === 'FAIL' && number <= failed.number && reply === undefined,
  );
  const cannotBeUndone = failed.evidence.some(
    ({ verifier, verdict }) => verifier === 'trajectory' && verdict === 'FAIL',
  );
  // Each rejection is paid for on the top rung, so the second one climbs.
  const rejections = line.filter(({ evidence }) => decisive(evidence)?.verifier === 'review').length;
  if (rejections > 1 || line.length > spec.repairs || cannotBeUndone || failed.summary?.stop) return false;
  const before = line.at(-2);
  if (before === undefined) return true;
  const isNewWork =
    before.diff !== failed.diff || (spec.checks.schema !== undefined && before.answer !== failed.answer);
  return isNewWork && failureOf(before) !== failureOf(failed);
}

/** Times and addresses differ between two runs of one failure. */
function failureOf({ evidence }: Attempt): string {
  const { detail = '', output = '' } = decisive(evidence) ?? {};
  return `${detail}\n${output}`.replace(/\d+\.\d+|\d+ ?m?s\b|0x[\da-f]+|\d+:\d\d[\d:]*/gi, '#');
}
