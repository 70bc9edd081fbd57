import type { Room, Row } from './row.js';
import type { Screen, Terminal } from './screen.js';

const SHORTEST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 1000;
/** The pause after a frame is this many times what it took, or what the stream took before it: a flood gets few frames. */
const PAUSE_FOR = { frame: 40, stream: 10 };

type Painter = (rows: readonly Row[], columns: number) => string[];

interface Scene {
  rows(room: Room): Row[];
  failed(error: unknown): void;
}

/** Draws on a timer. This is the boundary at which drawing fails open: once, and text still gets through. */
export class FrameLoop {
  #painter?: Promise<Painter | undefined>;
  #timer?: NodeJS.Timeout;
  #redraw?: () => void;
  /** How long the thread had worked when the last frame was done. */
  #workedMs?: number;
  #isRunning = false;
  #hasFailed = false;

  constructor(
    private readonly terminal: Terminal,
    private readonly screen: Screen,
    private readonly scene: Scene,
  ) {}

  /** Returns at once: the agent does not wait for Ink to load. */
  start(): void {
    if (this.#isRunning) return;
    this.#isRunning = true;
    void this.#load().then((paint) => {
      if (paint === undefined || !this.#isRunning || this.#redraw) return;
      this.#redraw = () => {
        this.screen.erase();
        this.#draw(paint);
      };
      this.terminal.on('resize', this.#redraw);
      this.#draw(paint);
    });
  }

  stop(): void {
    this.#isRunning = false;
    clearTimeout(this.#timer);
    if (this.#redraw) this.terminal.off('resize', this.#redraw);
    this.#redraw = undefined;
    this.#workedMs = undefined;
    this.screen.erase();
  }

  /** Leaves rows above the frame for good. Gives false when they cannot be painted. */
  async print(rows: Scene['rows']): Promise<boolean> {
    const paint = await this.#load();
    const lines = paint && this.#paint(paint, rows);
    this.screen.erase();
    if (lines) this.screen.writeLine(`\n${lines.join('\n')}`);
    return lines !== undefined;
  }

  #load(): Promise<Painter | undefined> {
    this.#painter ??= import('./layout.js')
      .then(({ layOut }): Painter => {
        const inColour = hasColours(this.terminal);
        return (rows, columns) => layOut(rows, columns, inColour);
      })
      .catch((error) => this.#fail(error));
    return this.#painter;
  }

  #draw(paint: Painter): void {
    clearTimeout(this.#timer);
    const began = performance.now();
    const streamMs = this.#workedMs === undefined ? 0 : workedMs() - this.#workedMs;
    const lines = this.#paint(paint, this.scene.rows);
    if (lines === undefined) return;
    this.screen.draw(lines);
    this.#workedMs = workedMs();
    const pause = Math.max(
      SHORTEST_PAUSE_MS,
      (performance.now() - began) * PAUSE_FOR.frame,
      streamMs * PAUSE_FOR.stream,
    );
    this.#timer = setTimeout(() => this.#draw(paint), Math.min(LONGEST_PAUSE_MS, pause)).unref();
  }

  #paint(paint: Painter, rows: Scene['rows']): string[] | undefined {
    if (this.#hasFailed) return undefined;
    // The last column stays free, because some terminals wrap as soon as it is filled.
    const room = { rows: this.screen.size.rows, columns: Math.max(1, this.screen.size.columns - 1) };
    try {
      return paint(rows(room), room.columns);
    } catch (error) {
      return this.#fail(error);
    }
  }

  #fail(error: unknown): undefined {
    this.#hasFailed = true;
    this.stop();
    this.scene.failed(error);
  }
}

function workedMs(): number {
  return performance.eventLoopUtilization().active;
}

/** Node takes any CI that it does not know to have no colours, even on a terminal. */
function hasColours(terminal: Terminal): boolean {
  const { CI: _, ...env } = process.env;
  return terminal.hasColors(16, env);
}
