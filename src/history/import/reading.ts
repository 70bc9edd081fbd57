import type { Bridge } from '../../../protocol/bridge.js';
import type { PriceSources } from '../../supervisor/loop/price-events.js';
import type { Bookmark } from './bookmarks.js';
import type { LogDoubts } from './doubts.js';
import type { LiveRuns } from './live-runs.js';
import type { LoggedCharge, LogMeter } from './log-meter.js';
import type { LogReaders } from './saved-log.js';

export interface ReadOptions {
  bridges: readonly Bridge[];
  readers: LogReaders;
  prices: PriceSources;
  maxLineBytes: number;
  onCharges(harness: string, charges: LoggedCharge[]): void;
  /** How far into the file the reading has come. */
  onProgress(offset: number): void;
  liveRuns?: LiveRuns;
}

export interface LogReading {
  bookmark: Bookmark;
  /** By the path of the log, or of a session in it. */
  doubts: Map<string, LogDoubts>;
  /** New lines that were not JSON objects, or too long. */
  unreadLines: number;
  usage: LogMeter['usage'];
}
