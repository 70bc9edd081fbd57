import split2 from 'split2';
import { LineLimit, type OversizeHandlers } from './line-limit.js';

export interface LineHandlers extends OversizeHandlers {
  /** One line without its LF. With `oversizeBytes`, `raw` is its exact bytes, with the LF if it had one. */
  line(text: string, raw?: Buffer): void;
}

/** Gives the lines of the bytes that are written to it, split at LF only, before `write` returns. */
export class Framer extends LineLimit {
  constructor(maxLineBytes: number, handlers: LineHandlers) {
    const giveLine = (text: string): undefined =>
      void handlers.line(text, handlers.oversizeBytes && this.takeBytesOfLine());
    super(maxLineBytes, () => split2('\n', giveLine), handlers);
  }
}
