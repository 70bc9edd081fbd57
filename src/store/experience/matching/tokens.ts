const TOKEN = /(\s*)(?:([\p{L}\p{N}\p{M}_]+(?:'\p{L}+)?)|\S)/guy;
const QUOTED = /`[^`]{1,400}`|"[^"]{0,400}"|“[^”]{0,400}”|(?<![\p{L}\p{N}])'[^']{0,400}'(?![\p{L}\p{N}])/gu;
const JOINED_BEFORE = /(?:[/\\@$#<=]|\S[.:-]|(?:^|\s)[.-])$/;
const JOINED_AFTER = /^(?:[/\\([=]|[.:-][\p{L}\p{N}_:])/u;
const NAME_LIKE = /[_\d]/;

/** A word, or one other character. */
export interface Token {
  text: string;
  /** The same whatever its case. */
  folded: string;
  /** The white space before it. */
  gap: string;
  isWord: boolean;
  isQuoted: boolean;
  /** Quoted, or a part of a path, a flag or an expression. */
  isCode: boolean;
}

export function tokenize(goal: string): Token[] {
  const text = goal.normalize('NFC').replaceAll('’', "'");
  const quoted = new Uint8Array(text.length);
  for (const { 0: span, index } of text.matchAll(QUOTED)) quoted.fill(1, index + 1, index + span.length);
  return [...text.matchAll(TOKEN)].map(({ 0: whole, 1: gap = '', 2: word, index }) => {
    const [start, end] = [index + gap.length, index + whole.length];
    const own = text.slice(start, end);
    const isQuoted = quoted[start] === 1;
    const isJoined =
      word !== undefined &&
      (NAME_LIKE.test(word) ||
        JOINED_BEFORE.test(text.slice(Math.max(0, start - 2), start)) ||
        JOINED_AFTER.test(text.slice(end, end + 2)));
    const folded = own.toUpperCase().toLowerCase();
    return { text: own, folded, gap, isWord: word !== undefined, isQuoted, isCode: isQuoted || isJoined };
  });
}
