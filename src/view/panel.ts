import type { Summary } from '../../protocol/summary.js';
import { follows, runningMs } from '../controller/state.js';
import type { Run } from '../supervisor/loop/run.js';
import { shortId } from '../system/text/summary-text.js';
import { formatDuration, plural } from '../system/text/units.js';
import { type AttemptContext, endingOf } from './board.js';
import { costRow, gaugeRows, joined, label, outlookRows, overheadRow, planRows, tokenRow } from './meter-rows.js';
import type { Cell, Room, Row } from './row.js';
import { type Moment, Timeline } from './timeline.js';
import { timelineRows } from './timeline-rows.js';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const MINUTE_MS = 60_000;
const SHORTEST_RATE_MS = 2000;
const MOMENTS = { least: 3, live: 16, final: 24 };
const ENDINGS: Record<ReturnType<typeof endingOf>, Cell> = {
  'agent ended': { text: '· agent ended', tone: 'dim' },
  completed: { text: '✓ completed', tone: 'green' },
  failed: { text: '✗ failed', tone: 'red' },
  stopped: { text: '■ stopped', tone: 'red' },
  interrupted: { text: '■ interrupted', tone: 'yellow' },
};

/** One run's part of the view. */
export class Panel {
  readonly timeline = new Timeline();
  /** What had been spent at each second of the last minute. */
  readonly #spend = [{ ms: 0, usd: 0 }];
  #clock = { runMs: 0, seenAt: performance.now() };
  #frames = 0;
  #momentsSeen = 0;

  constructor(
    readonly run: Run,
    private readonly title: string,
    readonly attempt?: AttemptContext,
  ) {}

  liveRows(room: Room): Row[] {
    const summary = this.run.summary();
    summary.duration_ms = this.#elapsed(summary.duration_ms);
    const spinner = SPINNER[this.#frames++ % SPINNER.length];
    const status: Cell = summary.stop
      ? { text: `${spinner} stopping`, tone: 'red' }
      : { text: `${spinner}`, tone: 'cyan' };
    const seconds = Math.floor(summary.duration_ms / 1000);
    const header = this.#header(summary, status, seconds > 0 ? formatDuration(seconds * 1000) : '0s', room);
    // A request that is still under way is no gap in the count.
    summary.tokens.complete = this.run.state.gaps.size === 0;
    const { state } = this.run;
    const outlook = outlookRows(state, state.now + summary.duration_ms - runningMs(state));
    return this.#fit(header, summary, this.#recentRate(summary), room, this.#recentMoments(), outlook);
  }

  finalRows(summary: Summary, room: Room): Row[] {
    const { duration_ms, cost } = summary;
    const header = this.#header(summary, ENDINGS[endingOf(summary, this.attempt)], formatDuration(duration_ms), room);
    const rate =
      cost.usd !== null && duration_ms >= SHORTEST_RATE_MS ? (cost.usd / duration_ms) * MINUTE_MS : undefined;
    // The answer follows in full.
    const answer = this.timeline.moments.findLast(({ kind }) => kind === 'message');
    const moments = this.timeline.moments.filter((moment) => moment !== answer).slice(-MOMENTS.final);
    return this.#fit(header, summary, rate, room, moments);
  }

  #header({ bridge, understood, steps, run }: Summary, status: Cell, time: string, { columns }: Room): Row {
    const facts = [plural(steps, 'step'), time, columns >= 100 && understood && bridge, columns >= 100 && shortId(run)];
    return [
      { text: 'aac', tone: 'cyan' },
      { text: this.title, tone: 'bold', grow: true },
      status,
      { text: joined(facts), tone: 'dim' },
    ];
  }

  /** The meters come first, by importance, as long as they leave room for a few moments. */
  #fit(
    header: Row,
    summary: Summary,
    rate: number | undefined,
    { columns, rows }: Room,
    moments: Moment[],
    outlook: Row[] = [],
  ): Row[] {
    const { state } = this.run;
    const [cost, tokens, overhead] = [
      costRow(summary, rate),
      tokenRow(summary, columns),
      overheadRow(summary, columns),
    ];
    const [limits, plan, loop] = [
      gaugeRows(state, summary, columns, this.attempt?.gauges()),
      planRows(state, columns),
      this.#loopRows(),
    ];
    const byImportance = [
      cost,
      ...loop,
      ...limits.slice(0, 1),
      tokens,
      overhead,
      ...plan,
      ...limits.slice(1),
      ...outlook,
    ];
    const kept = byImportance.slice(0, Math.max(1, rows - 1 - Math.min(MOMENTS.least, moments.length)));
    const meters = [...loop, cost, tokens, ...outlook, ...limits, ...plan, overhead].filter((row) =>
      kept.includes(row),
    );
    const free = rows - 1 - meters.length;
    const rule: Row[] =
      free >= MOMENTS.least + 4 && moments.length > 0 ? [[{ text: '─'.repeat(columns), tone: 'dim' }]] : [];
    const count = Math.max(0, free - 2 * rule.length);
    const recent = timelineRows(moments.slice(Math.max(0, moments.length - count)), columns);
    return [header, ...rule, ...recent, ...rule, ...meters].slice(0, rows);
  }

  /** Nobody can read a list that is all new in each frame, and painting it is most of the view's cost. */
  #recentMoments(): Moment[] {
    const { moments, count } = this.timeline;
    const isFlood = count - this.#momentsSeen > MOMENTS.live;
    this.#momentsSeen = count;
    return moments.slice(isFlood ? -MOMENTS.least : -MOMENTS.live);
  }

  #loopRows(): Row[] {
    const { loop } = this.timeline;
    if (loop === undefined) return [];
    const { state } = this.run;
    const mayAct = loop.turn.status !== 'advisory' || state.config.enforce_stop || (follows(state) && state.asks);
    const advice = follows(state) ? 'advice' : 'advice: try --steer';
    return [
      [
        label('loop', 'yellow'),
        { text: `${loop.repeats}× the same result: ${loop.labels.join(', then ')}`, tone: 'yellow', grow: true },
        { text: mayAct ? '' : advice, tone: 'dim' },
      ],
    ];
  }

  /** The run's clock moves only with its events, and the view's must go on between them. */
  #elapsed(runMs: number): number {
    const now = performance.now();
    if (runMs !== this.#clock.runMs) this.#clock = { runMs, seenAt: now };
    return runMs + now - this.#clock.seenAt;
  }

  #recentRate({ cost: { usd }, duration_ms: ms }: Summary): number | undefined {
    if (usd === null) return undefined;
    const spend = this.#spend;
    if (ms - (spend.at(-1)?.ms ?? 0) >= 1000) spend.push({ ms, usd });
    while (ms - (spend[1]?.ms ?? ms) > MINUTE_MS) spend.shift();
    const [first, last] = [spend[0], spend.at(-1)];
    if (!first || !last || last.ms - first.ms < SHORTEST_RATE_MS) return undefined;
    return (Math.max(0, last.usd - first.usd) / (last.ms - first.ms)) * MINUTE_MS;
  }
}
