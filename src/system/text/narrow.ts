const NARROW = /^[ -~·×…›↳≥─█░■◆✓✗⠀-⣿]*$/;

/** Whether a text is only ASCII and the signs that the view draws, each of which takes one column. */
export function isNarrow(text: string): boolean {
  return NARROW.test(text);
}
