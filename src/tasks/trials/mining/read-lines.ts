import type { FileChange } from './history.js';

const QUOTED = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|${'`'}(?:\\.|[^${'`'}\\])*${'`'}`;
const PATTERN = String.raw`(?<=[(,=:]\s*)/(?:\\.|[^/\\\n])+/`;
const SLASH_COMMENT = String.raw`//.*|/\*[\s\S]*?\*/|^\s*\*.*`;
const HASH_COMMENT = String.raw`#.*|"""[\s\S]*?"""`;
/** A test's title is no text that the code must give. */
const TITLE = String.raw`(?:(?<![\w.])(?:it|test|describe|context|suite)(?:\.\w+)?|\b\w*t\.(?:test|Run))\(\s*(?:${QUOTED})`;
const IMPORT = /^.*(\brequire\(|\bimport\b|\bfrom ['"]|^use ).*$/gm;
const HAS_HASH_COMMENTS = /\.(py|rb|sh|ex|exs|pl|r|ya?ml|toml)$/i;
const IS_DATA = /\.(txt|golden|out|expected|csv|html|xml)$/i;

/** The lines that a change adds, taken apart well enough for most languages. */
export interface Reading {
  /** With no comments and no texts. */
  code: string;
  /** What its strings and patterns hold. */
  texts: string[];
  /** The lines that load other files. */
  imports: string;
}

export function readLines(changes: readonly FileChange[]): Reading {
  const reading: Reading = { code: '', texts: [], imports: '' };
  for (const { path, added } of changes) {
    if (IS_DATA.test(path)) {
      reading.texts = reading.texts.concat(added);
      continue;
    }
    const lines = added.join('\n');
    const imports = lines.match(IMPORT)?.join('\n') ?? '';
    const comment = HAS_HASH_COMMENTS.test(path) ? HASH_COMMENT : SLASH_COMMENT;
    const token = new RegExp(`${comment}|${TITLE}|(${QUOTED}|${PATTERN})`, 'gm');
    const code = lines.replace(token, (_, literal: string | undefined) => {
      if (literal && !imports.includes(literal)) reading.texts.push(literal.slice(1, -1).replace(/\\(\W)/g, '$1'));
      return literal ? '""' : '';
    });
    reading.code += `${code}\n`;
    reading.imports += `${imports}\n`;
  }
  return reading;
}
