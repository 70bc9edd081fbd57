import type { Summary } from '../../protocol/summary.js';
import type { Display } from '../supervisor/display.js';
import { preview } from '../supervisor/loop/digest.js';
import type { Run } from '../supervisor/loop/run.js';
import { messageOf } from '../system/setup-error.js';
import { plainLine, plainText } from '../system/text/plain-text.js';
import { summaryLines, summaryNotes } from '../system/text/summary-text.js';
import { attemptRows } from './attempt-rows.js';
import { type Attempt, type AttemptContext, type Board, endingOf } from './board.js';
import { FrameLoop } from './frame-loop.js';
import { Panel } from './panel.js';
import { PlainStream } from './plain-stream.js';
import type { Room, Row } from './row.js';
import { Screen, type Terminal } from './screen.js';
import { stageRows } from './stage-rows.js';

const LONGEST_TITLE = 300;
/** Where there is room, the agent's last lines of text stay in sight above the frame. */
const ROWS = { forText: 4, leastForFrame: 12 };
/** Enough to tell whether the agent has printed its answer itself. */
const REMEMBERED_TEXT = 400;

export interface LiveOptions {
  terminal: Terminal;
  replacesStdout: boolean;
  /** Where remarks go when stderr is not the terminal. The agent's stderr then goes there by itself. */
  redirectedStderr?: Pick<Terminal, 'write'>;
  /** Without it there is no heading, and no list of attempts. */
  title?: string;
}

/** The live view. A run that has ended scrolls up with the text, and those under way share the frame. */
export class LiveBoard implements Board {
  readonly #screen: Screen;
  readonly #frames: FrameLoop;
  readonly #live = new Set<Panel>();
  #attempts: readonly Attempt[] = [];
  #stages?: Parameters<Board['setStages']>[0];

  constructor(private readonly options: LiveOptions) {
    this.#screen = new Screen(options.terminal);
    this.#frames = new FrameLoop(options.terminal, this.#screen, {
      rows: (room) => this.#rows(room),
      failed: (error) => this.note(`warning: the view failed (${messageOf(error)}); going on without it`),
    });
  }

  show(run: Run, title = '', attempt?: AttemptContext): Display {
    const { replacesStdout, redirectedStderr } = this.options;
    const panel = new Panel(run, preview(title, LONGEST_TITLE), attempt);
    const stderr = new PlainStream();
    let printed = '';
    let prompted = '';
    const unseen = (text: string): string => (text.startsWith(prompted) ? text.slice(prompted.length) : text);
    const display: Display = {
      name: 'view',
      replacesStdout,
      open: () => {
        this.#live.add(panel);
        this.#frames.start();
      },
      logged: (entry) => panel.timeline.take(entry, run.state),
      warned: (message) => this.note(`warning: ${message}`),
      stderr: redirectedStderr ? undefined : (chunk) => this.#screen.write(stderr.write(chunk)),
      text: (line) => {
        printed = (printed + line).slice(-REMEMBERED_TEXT);
        if (prompted === '') this.#screen.writeLine(plainText(line));
        else this.#screen.write(`${unseen(plainText(line))}\n`);
        prompted = '';
      },
      prompt: (start) => {
        this.#screen.write(unseen(plainText(start)));
        prompted = plainText(start);
      },
      finished: (summary) => {
        this.#screen.write(stderr.end());
        return this.#leave(panel, summary, printed);
      },
    };
    run.watch(display);
    return display;
  }

  setAttempts(attempts: readonly Attempt[]): void {
    this.#attempts = attempts;
    this.#frames.start();
  }

  setStages(stages: Parameters<Board['setStages']>[0]): void {
    this.#stages = stages;
    this.#frames.start();
  }

  aside<Result>(work: () => Promise<Result>): Promise<Result> {
    const release = this.#screen.hold();
    return work().finally(release);
  }

  note(text: string): void {
    const line = `aac: ${plainLine(text)}`;
    if (this.options.redirectedStderr) this.options.redirectedStderr.write(`${line}\n`);
    else this.#screen.writeLine(line);
  }

  async close(): Promise<void> {
    const { title } = this.options;
    if (title !== undefined && this.#attempts.length > 0) {
      await this.#frames.print((room) => this.#heading({ ...room, rows: Number.POSITIVE_INFINITY }));
    }
    this.#frames.stop();
  }

  #heading(room: Room): Row[] {
    const { title } = this.options;
    return title === undefined ? [] : attemptRows(preview(title, LONGEST_TITLE), this.#attempts, room);
  }

  #rows({ columns, rows: all }: Room): Row[] {
    const rows = Math.max(Math.min(all, ROWS.leastForFrame), all - ROWS.forText);
    const part = this.#stages ? 2.5 : 3;
    const top = { columns, rows: this.#live.size > 0 ? Math.max(1, Math.floor(rows / part)) : rows };
    const heading = this.#stages
      ? stageRows(
          preview(this.options.title ?? '', LONGEST_TITLE),
          this.#stages([...this.#live].map(({ run }) => run.summary())),
          top,
        )
      : this.#heading(top);
    const share = Math.max(1, Math.floor((rows - heading.length) / this.#live.size));
    const panels = [...this.#live].flatMap((panel, index) => {
      const gap: Row[] = share > 8 && heading.length + index > 0 ? [[]] : [];
      return [...gap, ...panel.liveRows({ columns, rows: share - gap.length })];
    });
    return [...heading, ...panels];
  }

  async #leave(panel: Panel, summary: Summary, printed: string): Promise<void> {
    const wasShown = this.#live.delete(panel);
    const isPainted = wasShown && (await this.#frames.print((room) => panel.finalRows(summary, room)));
    const answer = plainText(panel.timeline.answer ?? '').trim();
    if (wasShown && answer !== '' && !endsAlike(plainText(printed), answer)) this.#screen.writeLine(`\n${answer}`);
    const error = panel.run.state.lastEnd?.error;
    if (wasShown && error) this.note(`the agent reported: ${error}`);
    const isWhole = isPainted && !this.options.redirectedStderr;
    const status = endingOf(summary, panel.attempt);
    for (const line of isWhole ? summaryNotes(summary) : summaryLines({ ...summary, status })) this.note(line);
    if (this.options.title === undefined && this.#live.size === 0) this.#frames.stop();
  }
}

function endsAlike(printed: string, answer: string): boolean {
  const squeezed = (text: string): string => text.replace(/\s/g, '');
  return squeezed(printed).endsWith(squeezed(answer.slice(-REMEMBERED_TEXT / 2)));
}
