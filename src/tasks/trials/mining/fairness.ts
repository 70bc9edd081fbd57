import { posix } from 'node:path';
import type { Git } from '../../workspaces/git.js';
import { escapeRegExp } from '../../workspaces/relocate.js';
import type { Candidate } from './candidate.js';
import { type Reading, readLines } from './read-lines.js';

const NAME = String.raw`([A-Za-z_$][\w$]*)`;
/** The ways in which common languages give a name to something that other code can use. */
const DECLARATIONS = [
  String.raw`\b(?:function\*?|def|class|func|fn|type|struct|enum|trait|interface)\s+(?:\([^)]*\)\s*)?${NAME}`,
  String.raw`^(?:(?:export|pub|const|let|var|static)\s+)*${NAME}\s*(?::[^=\n]+)?=(?!=)`,
  String.raw`\.${NAME}\s*=(?!=)`,
  // A field or a constant in a block of them.
  String.raw`^\s+([A-Z]\w*)(?: +[\w*[=]|,?$)`,
].map((source) => new RegExp(source, 'gm'));
/** A method, and a key of an object. */
const MEMBERS = [String.raw`^\s*(?:[\w<>[\]]+ +)*${NAME}\([^)\n]*\)[^\n;(]*\{`, String.raw`(?:^|[{,])\s*${NAME}:`].map(
  (source) => new RegExp(source, 'gm'),
);
const LOCAL = new RegExp(
  String.raw`\b(?:const|let|var|function|def|class|func|fn|type)\s+${NAME}|^\s*${NAME}\s*:?=(?!=)`,
  'gm',
);
const USED_MEMBER = new RegExp(String.raw`(?:\.|::)${NAME}`, 'g');
/** A key of an object, or a named argument. */
const PASSED_OPTION = new RegExp(String.raw`[{(,]\s*${NAME}(?::(?!:)|=(?![=>]))`, 'g');
/** A shorter text may stand in a test by chance. */
const DISTINCT_LENGTH = 10;
/** Where a text has a value put in. */
const PLACEHOLDER = /\$?\{[^}]*\}|%[-+#\d.]*[a-z]|\\[nrt]/;

/**
 * The names and exact texts that a commit's tests expect of its source, and that neither the goal nor the parent's files
 * give. It reads the changed lines only, so it can err either way.
 */
export async function unknowable(git: Git, { source, tests, message, parent }: Candidate): Promise<string[]> {
  const [made, expected] = [readLines(source), readLines(tests)];
  const newFiles = source.flatMap(({ path, isNew }) => (isNew ? posix.parse(path).name : []));
  const names = [...namesNeeded(made, expected), ...newFiles.filter((name) => hasWord(expected.imports, name))];
  const secrets = [
    ...names.filter((name) => !hasWord(message, name)),
    ...textsNeeded(made, expected, tests).filter((text) => !wordsOf(text).every((word) => hasWord(message, word))),
  ];
  if (secrets.length === 0) return [];
  const input = `${secrets.join('\n')}\n`;
  const { stdout } = await git.attempt(['grep', '--no-color', '-I', '-h', '-F', '-f', '-', parent], { input });
  const isKnown = (secret: string): boolean =>
    names.includes(secret) ? hasWord(stdout, secret, '') : stdout.includes(secret);
  return [...new Set(secrets)].filter((secret) => !isKnown(secret));
}

function namesNeeded(made: Reading, expected: Reading): string[] {
  const own = namesIn(expected.code, LOCAL);
  const used = namesIn(expected.code, new RegExp(NAME, 'g'));
  const members = namesIn(expected.code, USED_MEMBER);
  const mentioned = namesIn(made.code, new RegExp(NAME, 'g'));
  return [
    ...[...namesIn(made.code, ...DECLARATIONS)].filter(
      (name) => members.has(name) || (used.has(name) && !own.has(name)),
    ),
    ...[...namesIn(made.code, ...MEMBERS)].filter((name) => members.has(name)),
    ...[...namesIn(expected.code, PASSED_OPTION)].filter((name) => mentioned.has(name)),
  ].filter((name) => name.length > 2);
}

/** A single word counts only as a whole text on both sides, since any sentence may hold it. */
function textsNeeded(made: Reading, expected: Reading, tests: Candidate['tests']): string[] {
  // The changed lines may lie in the middle of a long text, with no quotes around them.
  const lines = tests.flatMap(({ added }) => added).join('\n');
  const isPhrase = (text: string): boolean => /\w \S*\w/.test(text);
  const pieces = made.texts.flatMap((text) => text.split(PLACEHOLDER)).map((piece) => piece.trim());
  return pieces
    .filter((piece) => /\p{L}{2}/u.test(piece) && piece.length > 3)
    .flatMap((piece) => {
      if (/\w\W+\w/.test(piece) && piece.length >= DISTINCT_LENGTH && lines.includes(piece)) return piece;
      return expected.texts.flatMap((text) => {
        if (text === piece || (isPhrase(piece) && text.includes(piece))) return piece;
        return isPhrase(text) && piece.includes(text) ? text : [];
      });
    });
}

function namesIn(code: string, ...patterns: RegExp[]): Set<string> {
  return new Set(patterns.flatMap((pattern) => [...code.matchAll(pattern)].map(([, a, b]) => a ?? b ?? '')));
}

function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\d]+/gu) ?? [];
}

function hasWord(text: string, word: string, flags = 'i'): boolean {
  return new RegExp(`(?<![A-Za-z\\d])${escapeRegExp(word)}(?![A-Za-z\\d])`, flags).test(text);
}
