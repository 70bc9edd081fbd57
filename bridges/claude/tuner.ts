import { join } from 'node:path';
import { parseObject } from '../../protocol/json.js';
import { CHARACTERS_IN_A_TOKEN, type HarnessSetting, type Tuner, type Tuning } from '../../protocol/tuning.js';
import { numberAt, settingsOf, withSettings } from '../kit/tuning.js';
import { Invocation } from './command-line.js';
import { claudeFolder } from './folders.js';
import { readSettings } from './settings.js';

/** Compaction fires this far below the window. */
const HEADROOM = 33_000;
/** Each wins over the setting of the same meaning. */
const [WINDOW, TTL] = ['CLAUDE_CODE_AUTO_COMPACT_WINDOW', 'CLAUDE_CODE_PROMPT_CACHE_TTL'];

export const tuner: Tuner = {
  defaults: { compact_at: 367_000, tool_output_tokens: 7500 },
  cappedTools: /^(Bash|PowerShell)$/,
  file: ({ env }) => ({ path: join(claudeFolder(env), 'settings.json'), format: 'json' }),
  current(place) {
    const set = readSettings(tuner.file(place).path);
    const ttl = place.env[TTL] || set?.promptCacheTtl;
    const threshold = (window: number): number => window - HEADROOM;
    return {
      compact_at: numberAt(place.env, WINDOW, threshold) ?? numberAt(set, 'autoCompactWindow', threshold),
      cache_ttl: ttl === '5m' || ttl === '1h' ? ttl : undefined,
      tool_output_tokens: numberAt(set, 'bashOutputMaxChars', (length) => length / CHARACTERS_IN_A_TOKEN),
    };
  },
  translate: ({ settings }) => translate(settings),
  launch({ settings: { compact_at, cache_ttl, tool_output_tokens } }, { command, warn }) {
    const env = { ...(compact_at && { [WINDOW]: `${compact_at + HEADROOM}` }), ...(cache_ttl && { [TTL]: cache_ttl }) };
    if (tool_output_tokens === undefined) return { env };
    const invocation = Invocation.of(command);
    const given = invocation?.value('--settings');
    // A file may hold a key, which must not show in the list of processes.
    if (invocation?.isWrapper !== false || (given !== undefined && parseObject(given) === undefined)) {
      warn('--tuned leaves out the cap on tool output, because it cannot add to the --settings of this command');
      return { env };
    }
    const added = ['--settings', withSettings(given, translate({ tool_output_tokens }))];
    const { program } = invocation;
    return {
      env,
      command: [...program, ...added, ...invocation.rewrite({ drop: ['--settings'] }).slice(program.length)],
    };
  },
};

function translate({ compact_at, cache_ttl, tool_output_tokens: cap }: Tuning): HarnessSetting[] {
  return settingsOf({
    autoCompactWindow: compact_at && compact_at + HEADROOM,
    promptCacheTtl: cache_ttl,
    bashOutputMaxChars: cap && cap * CHARACTERS_IN_A_TOKEN,
  });
}
