import { randomUUID } from 'node:crypto';
import type { TaskSpec } from '../../spec.js';
import { nameOf, type Stage } from '../batch.js';
import { branchOf } from '../branch-names.js';

/** A stage of aac's own making. */
export function addedStage(
  spec: TaskSpec,
  name: string,
  needs: string[] | undefined,
  partOf: string | undefined,
): Stage {
  const own = { name, branch: branchOf(spec.batch ?? '', name), reuse: false };
  return { id: randomUUID(), spec: { ...spec, ...own }, needs, added: { partOf } };
}

/** Proof is looked for once, in the work of all the parts together. */
export function partOf(owner: Stage, label: string, needs: string[] | undefined, spec = owner.spec): Stage {
  const lenient = { ...spec, skipsReview: true, checks: { ...spec.checks, require: [] } };
  return addedStage(lenient, `${nameOf(owner)}/${label}`, needs, nameOf(owner));
}
