import { existsSync, writeFileSync } from 'node:fs';
import { relative, sep } from 'node:path';
import type { Catalog } from '../../../setup/stack/catalog/catalog.js';
import { targetNames } from '../../../setup/stack/place.js';
import { withDependencies } from '../../../setup/stack/policy.js';
import { recommend } from '../../../setup/stack/recommend.js';
import { MANIFEST_NAME, type Manifest, SCOPES } from '../../../setup/stack/schemas.js';
import { validateStack } from '../../../setup/stack/validate.js';
import { recommendationText, validationText } from '../../../setup/stack/views.js';
import { SetupError } from '../../../system/setup-error.js';
import { plainLine } from '../../../system/text/plain-text.js';
import { defineCommand } from '../../command.js';
import { textFlag } from '../../flags.js';
import { note, print, printJson } from '../../output.js';
import { catalogFrom, PROFILE_OPTIONS, profileFrom } from './catalog-flags.js';
import { placeFrom, STACK_OPTIONS } from './manifest-flags.js';

export default defineCommand({
  usage: ['--goal TEXT… [OPTIONS]', '--profile FILE [OPTIONS]', '--skill ID… [OPTIONS]'],
  options: (parser) =>
    parser.options({
      ...PROFILE_OPTIONS,
      skill: {
        type: 'string',
        array: true,
        requiresArg: true,
        describe: 'A skill to take, in place of a recommendation',
      },
      scope: { ...textFlag('Whose skill folders [default: project]'), choices: SCOPES },
      force: { type: 'boolean', describe: 'Replace an existing manifest' },
      ...STACK_OPTIONS,
    }),
  async run(flags) {
    const path = flags.manifest ?? MANIFEST_NAME;
    if (existsSync(path) && !flags.force) throw new SetupError(`${path} exists; edit it, or replace it with --force`);
    const [profile, catalog, place] = [
      profileFrom(flags, { needsGoals: false }),
      await catalogFrom(flags),
      placeFrom(flags),
    ];
    const targets = profile.targets.length > 0 ? profile.targets : targetNames(place);
    const advice = flags.skill ? undefined : recommend(catalog, { ...profile, targets });
    const manifest: Manifest = {
      version: 1,
      catalog: { digest: catalog.digest, path: relative(place.project, catalog.path).split(sep).join('/') || '.' },
      targets,
      scope: flags.scope === 'user' ? 'user' : 'project',
      goals: profile.goals,
      policy: { allowed_risk: profile.allowed_risk, token_budget: profile.token_budget },
      skills: (advice?.recommended.map(({ id }) => id) ?? withAllDependencies(flags.skill ?? [], catalog)).sort(),
    };
    const validation = validateStack(manifest, catalog, place);
    if (!validation.valid) throw new SetupError(`${path} was not written. ${validationText(validation)}`);
    for (const warning of validation.warnings) note(plainLine(warning));
    writeFileSync(path, `${JSON.stringify(manifest, null, 2)}\n`);
    if (flags.json) return printJson(manifest);
    print(advice ? recommendationText(advice) : validationText({ ...validation, warnings: [] }));
    return print(`\nWrote ${path}. \`aac stack apply\` installs it.`);
  },
});

function withAllDependencies(ids: readonly string[], { byId }: Catalog): string[] {
  const needed = ids.flatMap((id) => byId.get(id) ?? []).flatMap((skill) => withDependencies(skill, byId));
  return [...new Set([...ids, ...needed.map(({ id }) => id)])];
}
