import { type KnownModel, knownModels } from '../../setup/inventory/models.js';
import { openForReading } from '../../store/database.js';
import { type Column, formatTable } from '../../system/text/table.js';
import { plural } from '../../system/text/units.js';
import { defineCommand } from '../command.js';
import { overridesFrom, ROUTING_OPTIONS, settingsFrom, TRUST_OPTION } from '../flags.js';
import { JSON_OPTION, print, printJson } from '../output.js';

const rate = (dollars: number | undefined): string =>
  dollars === undefined ? '-' : `$${Number(dollars.toPrecision(6))}`;

const COLUMNS: Column<KnownModel>[] = [
  { title: 'MODEL', cell: ({ id }) => id },
  { title: 'TIER', cell: ({ tier }) => tier ?? '-' },
  { title: 'INPUT', align: 'right', cell: ({ price }) => rate(price?.input) },
  { title: 'CACHED', align: 'right', cell: ({ price }) => rate(price?.cache_read ?? price?.input) },
  { title: 'OUTPUT', align: 'right', cell: ({ price }) => rate(price?.output) },
  {
    title: 'PRICE FROM',
    cell: (model) => (model.stand_in ? `stand-in: ${model.stand_in}` : (model.price_source ?? 'unknown')),
  },
  { title: 'KNOWN FROM', cell: ({ sources }) => sources.join(', ') },
];

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) =>
    parser.options({
      update: {
        type: 'string',
        describe: 'Refresh the list prices from genai-prices, or from this URL or FILE in its format',
      },
      models: ROUTING_OPTIONS.models,
      ...JSON_OPTION,
      ...TRUST_OPTION,
    }),
  async run(flags) {
    const loaded = await settingsFrom(flags);
    if (flags.update !== undefined) return update(loaded.home, flags.update, flags.json);
    const models = knownModels(loaded, openForReading(loaded.home), (await overridesFrom(flags)).ladder);
    if (flags.json) return printJson({ models });
    if (models.length === 0)
      return print('No models yet. Give --models A,B, set models: in aac.yaml, or run an agent.');
    const note = models.some(({ price }) => price === null)
      ? ' A short name is priced once its agent has said which model it stands for.'
      : '';
    return print(`${formatTable(COLUMNS, models)}\n\nDollars for a million tokens.${note}`);
  },
});

async function update(home: string, source: string, asJson: boolean | undefined): Promise<undefined> {
  const { updateCatalog } = await import('../../settings/pricing/update.js');
  const result = await updateCatalog(home, source);
  if (asJson) printJson(result);
  else {
    print(`Updated the prices of ${plural(result.models, 'model')} from ${result.source}.`);
    print('To price imported sessions anew, run `aac import --reread`.');
  }
}
