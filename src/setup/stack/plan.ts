import { relative } from 'node:path';
import { SetupError } from '../../system/setup-error.js';
import { refuseIfInterrupted } from '../changes/apply.js';
import { hashOf, makePlan, type Plan } from '../changes/plan.js';
import type { Catalog } from './catalog/catalog.js';
import { type Difference, differences } from './diff.js';
import { ownerOf, type Place } from './place.js';
import type { Manifest, Operation, StackPlan } from './schemas.js';
import { validateStack } from './validate.js';

export interface PlannedStack {
  /** For review. Its digest is that of `changes`. */
  document: StackPlan;
  changes: Plan;
}

/** The changes that bring the skill folders in step with a manifest. It writes nothing. */
export function planStack(manifest: Manifest, catalog: Catalog, place: Place): PlannedStack {
  refuseIfInterrupted(place.data);
  const { problems, warnings, tokens_per_request } = validateStack(manifest, catalog, place);
  refuseOn([...problems, ...warnings]);
  const found = differences(manifest, catalog, place);
  refuseOn(found.flatMap(obstacle));
  const changes = makePlan(
    ownerOf(place, manifest.scope),
    found.flatMap((difference) => difference.changes),
  );
  const operations = found.flatMap(operationFor);
  return { changes, document: { version: 1, digest: changes.digest, manifest, tokens_per_request, operations } };
}

function refuseOn(problems: readonly string[]): void {
  if (problems.length > 0) throw new SetupError(['The stack cannot be applied:', ...problems].join('\n  '));
}

function obstacle({ state, skill, folder, paths }: Difference): string[] {
  if (state === 'edited') return [`${skill} has local edits in ${paths.join(', ')}; undo them, or move ${folder} away`];
  if (state === 'foreign') return [`aac did not install ${folder}; move it away, or take ${skill} out of the manifest`];
  return [];
}

function operationFor({ state, target, skill, folder, paths, changes }: Difference): Operation[] {
  if (state !== 'install' && state !== 'update' && state !== 'remove') return [];
  const files = changes
    .filter(({ path }) => paths.includes(path))
    .map(({ path, after }) => ({ path: relative(folder, path), sha256: hashOf(after), bytes: after?.length ?? null }));
  return [{ action: state, target, skill, folder, files }];
}
