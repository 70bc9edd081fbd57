import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { asObject, valueAt } from '../../../protocol/json.js';
import {
  CHARACTERS_IN_A_TOKEN,
  type HarnessSetting,
  type TunedValues,
  type Tuner,
  type TunerPlace,
  type Tuning,
} from '../../../protocol/tuning.js';
import { readHarnessSettings } from '../harness-settings.js';
import { numberAt, settingsOf, withSettings } from '../tuning.js';
import { type Fork, variable } from './fork.js';
import { userFolder } from './settings.js';

/** The most that OpenCode asks of a model. A `limit` must name it. */
const OUTPUT = 32_000;

export function tunerOf(fork: Fork): Tuner {
  const content = variable(fork, 'CONFIG_CONTENT');
  return {
    lacks: ['cache_ttl'],
    defaults: { tool_output_tokens: 12_800 },
    uncachedSummaries: 1,
    cappedTools: /^(?!read$)/,
    file: (place) => ({ path: userFile(fork, place), format: 'jsonc' }),
    current: (place) => tuningIn(read(fork, place)),
    translate: (values, place) => translate(values, read(fork, place)),
    launch: (values, host) => ({
      env: { ...fork.pluginEnv, [content]: withSettings(host.env[content], translate(values, read(fork, host))) },
    }),
  };
}

function userFile(fork: Fork, place: TunerPlace): string {
  const paths = fork.settingsFiles.map((name) => join(userFolder(fork, place), name));
  return paths.findLast(existsSync) ?? join(userFolder(fork, place), `${fork.name}.json`);
}

function read(fork: Fork, place: TunerPlace): unknown {
  return readHarnessSettings(userFile(fork, place), parse);
}

function tuningIn(set: unknown): Tuning {
  const inside = (value: unknown, key: string): unknown[] => Object.values(asObject(valueAt(value, [key])) ?? {});
  const models = inside(set, 'provider').flatMap((provider) => inside(provider, 'models'));
  const thresholds = models.flatMap(
    (model) => numberAt(model, 'limit.input', (input) => input - reserved(set, model)) ?? [],
  );
  return {
    compact_at: thresholds.length > 0 ? Math.max(...thresholds) : undefined,
    tool_output_tokens: numberAt(set, 'tool_output.max_bytes', (bytes) => bytes / CHARACTERS_IN_A_TOKEN),
  };
}

function translate(
  { settings: { compact_at, tool_output_tokens: cap }, models }: TunedValues,
  set: unknown,
): HarnessSetting[] {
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
}

/** Compaction fires this far below a model's `limit.input`. */
function reserved(set: unknown, model: unknown): number {
  return numberAt(set, 'compaction.reserved') ?? Math.min(20_000, numberAt(model, 'limit.output') ?? OUTPUT);
}
