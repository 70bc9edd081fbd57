export type Tone = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan' | 'magenta';

/** Text that is cut to fit. With neither `width` nor `grow` it is as wide as its text. */
export interface Cell {
  text: string;
  tone?: Tone;
  width?: number;
  /** It takes the room that the others leave. One a row: shared room has fractions, which swallow the gaps. */
  grow?: boolean;
  align?: 'right';
}

/** One line of a frame. */
export type Row = readonly Cell[];

export interface Room {
  columns: number;
  rows: number;
}
