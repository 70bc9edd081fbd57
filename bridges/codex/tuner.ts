import { join } from 'node:path';
import type { Tuner } from '../../protocol/tuning.js';
import { numberAt, settingsOf } from '../kit/tuning.js';
import { codexHome } from './folders.js';
import { parseInvocation } from './invocation.js';
import { readToml } from './settings.js';

const [THRESHOLD, CAP] = ['model_auto_compact_token_limit', 'tool_output_token_limit'];

export const tuner: Tuner = {
  lacks: ['cache_ttl'],
  defaults: { compact_at: 450_000, tool_output_tokens: 10_000 },
  cappedTools: /./,
  file: ({ env }) => ({ path: join(codexHome(env), 'config.toml'), format: 'toml' }),
  current(place) {
    const set = readToml(tuner.file(place).path);
    return { compact_at: numberAt(set, THRESHOLD), tool_output_tokens: numberAt(set, CAP) };
  },
  translate: ({ settings }) => settingsOf({ [THRESHOLD]: settings.compact_at, [CAP]: settings.tool_output_tokens }),
  launch(values, host) {
    const options = tuner.translate(values, host).flatMap(({ at, value }) => ['-c', `${at[0]}=${value}`]);
    return { command: parseInvocation(host.command).rewrite({ add: options }) };
  },
};
