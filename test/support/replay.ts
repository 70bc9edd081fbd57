import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import { bridgeNamed } from '../../src/runs/bridges.js';
import { createContext, type Overrides } from '../../src/runs/context.js';
import { createRun } from '../../src/runs/open-run.js';
import { createReplayHistory } from '../../src/runs/replay-history.js';
import { type SettingsInput, settingsSchema } from '../../src/settings/schema.js';
import type { Entry } from '../../src/supervisor/loop/observer.js';
import { replayStream } from '../../src/supervisor/transports/replay.js';
import { ndjson } from './aac.js';

export interface ReplayOptions extends Overrides {
  settings?: SettingsInput;
  bridge?: string;
}

/** A file's path, lines as objects, or raw chunks. */
type Source = string | object[] | { chunks: Buffer[] };

export function testContext({ settings = {}, ...overrides }: ReplayOptions = {}) {
  const loaded = { settings: settingsSchema.parse(settings), home: '', withheld: [] };
  return createContext(loaded, { cwd: process.cwd(), env: {} }, overrides);
}

/** Runs a stream through the real loop in this process. */
export async function replay(source: Source, options: ReplayOptions = {}) {
  const [result] = await replayAll([source], options);
  return result;
}

/** Runs streams one after another, as runs that share their history. */
export async function replayAll(sources: Source[], options: ReplayOptions = {}) {
  const context = await testContext(options);
  const { bridges, settings } = context;
  const history = createReplayHistory();
  const results = [];
  for (const source of sources) {
    const run = createRun(context, { findBaseline: history.findBaseline });
    const entries: Entry[] = [];
    run.watch({ name: 'test', logged: (entry) => void entries.push(entry) });
    run.start();
    const bridge = options.bridge === undefined ? undefined : bridgeNamed(bridges, options.bridge);
    const ending = await replayStream(run, open(source), {
      bridges,
      bridge,
      maxLineBytes: settings.runtime.max_line_bytes,
    });
    const summary = await run.finish(ending);
    history.add(run);
    const decisions = entries.flatMap((entry) => entry.made?.decision ?? []);
    results.push({ summary, entries, decisions, events: entries.map((entry) => entry.event) });
  }
  return results;
}

function open(source: Source) {
  if (typeof source === 'string') return createReadStream(source);
  return Readable.from(Array.isArray(source) ? [Buffer.from(ndjson(...source))] : source.chunks);
}
