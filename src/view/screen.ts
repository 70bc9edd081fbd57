import stringWidth from 'string-width';

export type Terminal = Pick<NodeJS.WriteStream, 'columns' | 'rows' | 'hasColors' | 'write' | 'on' | 'off'>;

const SAVE_CURSOR = '\x1b7';
const RESTORE_CURSOR = '\x1b8';
/** One row down in the same column, scrolling if need be. */
const INDEX = '\x1bD';
/** In two parts: tmux takes an erase from the top left for a clear, and copies the screen to the scrollback. */
const ERASE_FRAME = '\x1b[K\r\n\x1b[J';
const BEGIN_UPDATE = '\x1b[?2026h\x1b[?25l';
const END_UPDATE = '\x1b[?25h\x1b[?2026l';

/**
 * Keeps a frame below the cursor. The cursor rests, visible, where the next text belongs: so a password prompt or
 * typed input survives a redraw, a resize needs no count of rewrapped rows, and a killed aac leaves no mode set.
 */
export class Screen {
  #frame: readonly string[] = [];
  #isDrawn = false;
  #openLineWidth = 0;
  #redraw?: NodeJS.Immediate;
  #held?: string[];

  constructor(private readonly terminal: Terminal) {}

  /** The room for a frame. A terminal that does not know its size reports zero. */
  get size(): { columns: number; rows: number } {
    return { columns: this.terminal.columns || 80, rows: (this.terminal.rows || 24) - 1 };
  }

  /** Writes plain text above the frame. It need not end a line. */
  write(text: string): void {
    if (text === '' || this.#held?.push(text)) return;
    const lastLine = text.lastIndexOf('\n') + 1;
    this.#openLineWidth = (lastLine > 0 ? 0 : this.#openLineWidth) + stringWidth(text.slice(lastLine));
    // A cursor that waits at the right edge would overwrite the last character after a redraw.
    const fillsRow = this.#openLineWidth > 0 && this.#openLineWidth % this.size.columns === 0;
    if (fillsRow) this.#openLineWidth = 0;
    this.terminal.write((this.#isDrawn ? belowCursor([]) : '') + text + (fillsRow ? '\n' : ''));
    this.#isDrawn = false;
    this.#redraw ??= setImmediate(() => {
      this.#redraw = undefined;
      this.draw(this.#frame);
    });
  }

  writeLine(text: string): void {
    this.write(`${this.#openLineWidth > 0 ? '\n' : ''}${text}\n`);
  }

  draw(lines: readonly string[]): void {
    if (this.#held) return;
    const frame = lines.slice(0, this.size.rows);
    const drawn = this.#isDrawn && frame.length === this.#frame.length ? this.#frame : [];
    if (frame.length === 0) this.erase();
    this.#frame = frame;
    if (frame.every((line, row) => line === drawn[row])) return;
    this.#isDrawn = true;
    this.terminal.write(BEGIN_UPDATE + belowCursor(frame) + END_UPDATE);
  }

  /** Leaves the terminal alone until the returned function is called, which writes the text that has come meanwhile. */
  hold(): () => void {
    if (this.#openLineWidth > 0) this.write('\n');
    this.erase();
    const held: string[] = [];
    this.#held = held;
    return () => {
      this.#held = undefined;
      this.write(held.join(''));
    };
  }

  erase(): void {
    if (this.#isDrawn) this.terminal.write(belowCursor([]));
    this.#isDrawn = false;
    this.#frame = [];
  }
}

/** Replaces all after the cursor, and leaves the cursor at its place in the text. */
function belowCursor(lines: readonly string[]): string {
  // Scrolling comes first, because it would move the saved position.
  const rows = Math.max(1, lines.length);
  return `${INDEX.repeat(rows)}\x1b[${rows}A${SAVE_CURSOR}${ERASE_FRAME}${lines.join('\r\n')}${RESTORE_CURSOR}`;
}
