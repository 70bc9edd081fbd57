import { parseRung } from '../../../protocol/rungs.js';
import { UNNAMED_MODEL } from '../../controller/meter.js';
import { priceSources } from '../../runs/context.js';
import { SETTINGS_FILE } from '../../settings/load.js';
import type { LoadedSettings } from '../../settings/loaded.js';
import { loadCatalog, updateFile } from '../../settings/pricing/catalog.js';
import type { Database } from '../../store/database.js';
import { messageOf } from '../../system/setup-error.js';
import { standInAdvice, unpricedAdvice } from '../../system/text/summary-text.js';
import { type SeenModel, seenModels } from '../inventory/seen.js';
import { editCommand } from './check-settings.js';
import { advice, type Finding, ok, problem } from './finding.js';

const UPDATE = 'aac models --update';

export function checkModels(loaded: LoadedSettings, db: Database | undefined): Finding[] {
  const { settings, project, user } = loaded;
  const file = (project ?? user)?.path;
  const edit = file === undefined ? `aac init && ${editCommand(SETTINGS_FILE)}` : editCommand(file);
  const rungs = settings.models.filter(({ permitted }) => permitted !== false).map(({ id }) => id);
  const ladder =
    rungs.length > 1
      ? ok('models', rungs.join(', '))
      : advice('models', 'there is nothing to route between; list two or more under models:, or give --models', edit);

  return [ladder, checkPrices(loaded, db ? seenModels(db) : [], rungs, edit)];
}

function checkPrices({ settings, home }: LoadedSettings, seen: SeenModel[], rungs: string[], edit: string): Finding {
  const { fault } = loadCatalog(home);
  if (fault) return problem('prices', `${updateFile(home)} cannot be used: ${messageOf(fault)}`, UPDATE);
  const { configured, catalog } = priceSources(settings, home);
  const listed = rungs.filter((id) => !configured.has(id)).map((id) => parseRung(id).model);
  const inUse = [...seen.map(({ model }) => model), ...listed].filter((model) => !configured.has(model));
  const standIns = inUse.flatMap((model) => (catalog(model)?.stand_in ? [[model, catalog(model)?.stand_in]] : []));
  const likenesses = standInAdvice(Object.fromEntries(standIns));
  const unpriced = (models: string[]): string[] =>
    [...new Set(models)].filter((model) => model !== UNNAMED_MODEL && !configured.has(model) && !catalog(model));

  const spentBlindly = unpriced(seen.filter(({ was_unpriced }) => was_unpriced).map(({ model }) => model));
  if (spentBlindly.length > 0) return problem('prices', [unpricedAdvice(spentBlindly), ...likenesses].join('. '), edit);
  // An agent may report its own dollars, or say which model a short name stands for.
  const doubts = unpriced(listed).length > 0 ? [`unless its agent prices it, ${unpricedAdvice(unpriced(listed))}`] : [];
  if (doubts.length + likenesses.length === 0) return ok('prices', 'no model in use is unpriced');
  return advice('prices', [...doubts, ...likenesses].join('. '), doubts.length > 0 ? edit : UPDATE);
}
