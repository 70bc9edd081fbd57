import { CONSENT_OPTIONS, reviewAndApply } from '../../../setup/changes/consent.js';
import { readDocument } from '../../../setup/stack/documents.js';
import { planStack } from '../../../setup/stack/plan.js';
import { planSchema, type StackPlan } from '../../../setup/stack/schemas.js';
import { planText } from '../../../setup/stack/views.js';
import { SetupError } from '../../../system/setup-error.js';
import { defineCommand } from '../../command.js';
import { textFlag } from '../../flags.js';
import { printJson } from '../../output.js';
import { STACK_OPTIONS, stackFrom } from './manifest-flags.js';

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) =>
    parser.options({ ...STACK_OPTIONS, ...CONSENT_OPTIONS, plan: textFlag('Apply this saved plan, or nothing') }),
  async run(flags) {
    const [manifest, catalog, place] = await stackFrom(flags);
    const { document, changes } = planStack(manifest, catalog, place);
    if (flags.plan) checkSaved(flags.plan, document);
    const { status, digest, backup } = await reviewAndApply(place.data, changes, {
      ...flags,
      overview: planText(document),
    });
    if (flags.json) printJson({ status, digest, operations: document.operations, backup });
    return status === 'declined' ? 1 : 0;
  },
});

/** A saved plan is only compared with a fresh one, so nothing that is written comes from the file. */
function checkSaved(path: string, fresh: StackPlan): void {
  const saved = readDocument(path, planSchema);
  const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
  const isDone = fresh.operations.length === 0 && isSame(saved.manifest, fresh.manifest);
  if (isDone || isSame(saved, planSchema.parse(fresh))) return;
  throw new SetupError(
    `${path} was edited, or the manifest, catalog or skills changed after it; run \`aac stack plan\` again`,
  );
}
