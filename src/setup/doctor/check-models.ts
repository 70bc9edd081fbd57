import { parseRung } from '../../../protocol/rungs.js';
import { UNNAMED_MODEL } from '../../controller/meter.js';
import { priceSources } from '../../runs/context.js';
import { SETTINGS_FILE } from '../../settings/load.js';
import type { LoadedSettings } from '../../settings/loaded.js';
import type { Database } from '../../store/database.js';
import { unpricedAdvice } from '../../system/text/summary-text.js';
import { seenModels } from '../inventory/seen.js';
import { editCommand } from './check-settings.js';
import { advice, type Finding, ok, problem } from './finding.js';

export function checkModels(loaded: LoadedSettings, db: Database | undefined): Finding[] {
  const { settings, project, user } = loaded;
  const file = (project ?? user)?.path;
  const edit = file === undefined ? `aac init && ${editCommand(SETTINGS_FILE)}` : editCommand(file);
  const rungs = settings.models.filter(({ permitted }) => permitted !== false).map(({ id }) => id);
  const ladder =
    rungs.length > 1
      ? ok('models', rungs.join(', '))
      : advice('models', 'there is nothing to route between; list two or more under models:, or give --models', edit);

  const { configured, catalog } = priceSources(settings);
  const hasNoPrice = (model: string): boolean => !configured.has(model) && catalog(model) === undefined;
  const spentBlindly = (db ? seenModels(db) : []).filter(
    ({ model, was_unpriced }) => was_unpriced && model !== UNNAMED_MODEL,
  );
  const used = [...new Set(spentBlindly.map(({ model }) => model))].filter(hasNoPrice);
  if (used.length > 0) return [ladder, problem('prices', unpricedAdvice(used), edit)];
  // An agent may report its own dollars, or say which model a short name stands for.
  const listed = rungs.filter((id) => !configured.has(id) && hasNoPrice(parseRung(id).model));
  if (listed.length === 0) return [ladder, ok('prices', 'no model in use is unpriced')];
  return [ladder, advice('prices', `unless its agent prices it, ${unpricedAdvice(listed)}`, edit)];
}
