import { rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { CHARACTERS_IN_A_TOKEN, type Tuner } from '../../protocol/tuning.js';
import { numberAt, settingsOf, withSettings } from '../kit/tuning.js';
import { readSettings, userHome } from './settings.js';
import { createOverlay } from './steer/overlay.js';

/** The threshold is a share of this. */
const WINDOW = 1_048_576;
const [THRESHOLD, CAP] = ['model.compressionThreshold', 'tools.truncateToolOutputThreshold'];

export const tuner: Tuner = {
  lacks: ['cache_ttl'],
  defaults: { compact_at: WINDOW / 2, tool_output_tokens: 10_000 },
  uncachedSummaries: 2,
  compactsBetweenTurns: true,
  cappedTools: /^run_shell_command$/,
  file: ({ env }) => ({ path: join(userHome(env), '.gemini', 'settings.json'), format: 'json' }),
  current(place) {
    const set = readSettings(tuner.file(place).path);
    return {
      compact_at: numberAt(set, THRESHOLD, (share) => share * WINDOW),
      tool_output_tokens: numberAt(set, CAP, (length) => length / CHARACTERS_IN_A_TOKEN),
    };
  },
  translate: ({ settings: { compact_at, tool_output_tokens: cap } }) =>
    settingsOf({
      [THRESHOLD]: compact_at && Number((compact_at / WINDOW).toFixed(7)),
      [CAP]: cap && cap * CHARACTERS_IN_A_TOKEN,
    }),
  /** No flag or variable gives settings, so the run gets a home of links with a settings file of its own. */
  launch(values, host) {
    const own = JSON.stringify(readSettings(tuner.file(host).path) ?? {});
    const { home, keepNewFiles } = createOverlay(resolve(userHome(host.env)), join(host.scratchFolder(), 'home'), {});
    const file = join(home, '.gemini', 'settings.json');
    rmSync(file, { force: true });
    writeFileSync(file, withSettings(own, tuner.translate(values, host)));
    const finish = (): void => {
      rmSync(file, { force: true });
      keepNewFiles();
    };
    return { env: { GEMINI_CLI_HOME: home }, finish };
  },
};
