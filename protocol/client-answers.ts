import type { Decision } from './decision.js';
import type { Fetched } from './experience.js';

const LINE_FEED = 0x0a;
/** aac starts every answer with exactly one of these. */
const ANSWER_STARTS = ['decision', 'experience'].map((type) => Buffer.from(`{"aac":1,"type":"${type}"`));

export type Answer = Decision | Fetched;

/** Takes aac's answers out of a byte stream. All else goes on unchanged, as soon as it cannot be an answer. */
export class AnswerFilter {
  #held: Buffer = Buffer.alloc(0);
  #isInOtherLine = false;

  constructor(
    private readonly answered: (answer: Answer) => void,
    private readonly passed: (bytes: Buffer) => void,
  ) {}

  write(chunk: Buffer): void {
    let rest = this.#held.length > 0 ? Buffer.concat([this.#held, chunk]) : chunk;
    while (rest.length > 0) {
      const lineEnd = rest.indexOf(LINE_FEED) + 1;
      const piece = lineEnd > 0 ? rest.subarray(0, lineEnd) : rest;
      const mayBeAnswer = !this.#isInOtherLine && startsLikeAnswer(piece);
      if (mayBeAnswer && lineEnd === 0) break;
      const answer = mayBeAnswer ? parseAnswer(piece) : undefined;
      this.#isInOtherLine = lineEnd === 0;
      rest = rest.subarray(piece.length);
      if (answer) this.answered(answer);
      else this.passed(piece);
    }
    this.#held = rest;
  }

  end(): void {
    if (this.#held.length > 0) this.passed(this.#held);
    this.#held = Buffer.alloc(0);
  }
}

function startsLikeAnswer(piece: Buffer): boolean {
  return ANSWER_STARTS.some((start) => {
    const length = Math.min(piece.length, start.length);
    return start.compare(piece, 0, length, 0, length) === 0;
  });
}

function parseAnswer(line: Buffer): Answer | undefined {
  try {
    const { aac: _aac, type, ...answer } = JSON.parse(line.toString());
    return (type === 'decision' ? typeof answer.action === 'string' : 'experience' in answer) ? answer : undefined;
  } catch {
    // It only looked like an answer, so it is the user's.
    return undefined;
  }
}
