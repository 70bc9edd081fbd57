/** Mentions worth this much give half the full strength. */
const SATURATION = 12;
const [SKILL, WORTH, EARLIER, SIZE] = [0, 1, 2, 3];

export interface Posted {
  /** How many skills have the term. */
  holders: number;
  /** Where its latest posting is; 0 for none. */
  latest: number;
}

/** Which skills mention each term, as linked lists in one array: a list a term kept the garbage collector busy. */
export class Postings {
  private cells = new Int32Array(1 << 12);
  private used = SIZE;

  /** Skills must come in order. */
  add(term: Posted, skill: number, worth: number): void {
    if (term.latest === 0 || this.cells[term.latest + SKILL] !== skill) {
      if (this.used + SIZE > this.cells.length) this.grow();
      this.cells[this.used + SKILL] = skill;
      this.cells[this.used + EARLIER] = term.latest;
      term.latest = this.used;
      term.holders++;
      this.used += SIZE;
    }
    this.cells[term.latest + WORTH] = (this.cells[term.latest + WORTH] ?? 0) + worth;
  }

  /** By skill, from 0 to 100. */
  strengths(term: Posted, skills: number): Uint8Array {
    const strengths = new Uint8Array(skills);
    for (let at = term.latest; at !== 0; at = this.cells[at + EARLIER] ?? 0) {
      const worth = this.cells[at + WORTH] ?? 0;
      strengths[this.cells[at + SKILL] ?? 0] = Math.round((100 * worth) / (worth + SATURATION));
    }
    return strengths;
  }

  private grow(): void {
    const cells = new Int32Array(this.cells.length * 8);
    cells.set(this.cells);
    this.cells = cells;
  }
}
