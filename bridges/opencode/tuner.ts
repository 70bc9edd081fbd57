import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { asObject, valueAt } from '../../protocol/json.js';
import { CHARACTERS_IN_A_TOKEN, type Tuner, type TunerPlace } from '../../protocol/tuning.js';
import { readHarnessSettings } from '../kit/harness-settings.js';
import { OPENCODE } from '../kit/opencode-family/fork.js';
import { userFolder } from '../kit/opencode-family/settings.js';
import { numberAt, settingsOf, withSettings } from '../kit/tuning.js';

/** The most that OpenCode asks of a model. A `limit` must name it. */
const OUTPUT = 32_000;

export const tuner: Tuner = {
  lacks: ['cache_ttl'],
  defaults: { tool_output_tokens: 12_800 },
  uncachedSummaries: 1,
  cappedTools: /^(?!read$)/,
  file(place) {
    const paths = OPENCODE.settingsFiles.map((name) => join(userFolder(OPENCODE, place), name));
    return { path: paths.findLast(existsSync) ?? join(userFolder(OPENCODE, place), 'opencode.json'), format: 'jsonc' };
  },
  current(place) {
    const set = read(place);
    const inside = (value: unknown, key: string): unknown[] => Object.values(asObject(valueAt(value, [key])) ?? {});
    const models = inside(set, 'provider').flatMap((provider) => inside(provider, 'models'));
    const thresholds = models.flatMap(
      (model) => numberAt(model, 'limit.input', (input) => input - reserved(set, model)) ?? [],
    );
    return {
      compact_at: thresholds.length > 0 ? Math.max(...thresholds) : undefined,
      tool_output_tokens: numberAt(set, 'tool_output.max_bytes', (bytes) => bytes / CHARACTERS_IN_A_TOKEN),
    };
  },
  translate({ settings: { compact_at, tool_output_tokens: cap }, models }, place) {
    const set = read(place);
    const limits = models.flatMap((name) => {
      const [, provider, id] = /^([^/]+)\/(.+)$/.exec(name) ?? [];
      if (!compact_at || !provider || !id) return [];
      const at = ['provider', provider, 'models', id];
      const model = valueAt(set, at);
      const input = compact_at + reserved(set, model);
      return settingsOf({
        'limit.context': numberAt(model, 'limit.context') ?? input + OUTPUT,
        'limit.input': input,
        'limit.output': numberAt(model, 'limit.output') ?? OUTPUT,
      }).map((setting) => ({ ...setting, at: [...at, ...setting.at] }));
    });
    return [...limits, ...settingsOf({ 'tool_output.max_bytes': cap && cap * CHARACTERS_IN_A_TOKEN })];
  },
  launch: (values, host) => ({
    env: { OPENCODE_CONFIG_CONTENT: withSettings(host.env.OPENCODE_CONFIG_CONTENT, tuner.translate(values, host)) },
  }),
};

function read(place: TunerPlace): unknown {
  return readHarnessSettings(tuner.file(place).path, parse);
}

/** Compaction fires this far below a model's `limit.input`. */
function reserved(set: unknown, model: unknown): number {
  return numberAt(set, 'compaction.reserved') ?? Math.min(20_000, numberAt(model, 'limit.output') ?? OUTPUT);
}
