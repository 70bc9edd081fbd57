import { MASK } from '../../system/redaction/redact.js';

const SECRET_WORD =
  /(?:^|[^a-z])(?:env|environment|headers?|auth|authorization|bearer|cookies?|pat|pass|pwd|dsn)(?![a-z])|keys?(?![a-z])|token(?!.?limit$)|secret|passw|passphrase|credential/;
const TOKEN = new RegExp(
  [
    /"""(?:\\[\s\S]|[^\\])*?"{3,5}|'''[\s\S]*?'{3,5}/,
    /"(?:\\.|[^"\\\n])*"|'[^'\n]*'/,
    /(?:#|\/\/).*|\/\*[\s\S]*?\*\//,
    /[^\s"'#[\]{}=:,]+|\S|\n/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);
/** What follows a key, or a part of a dotted one. */
const KEY_END = /[ \t]*=|\s*:|(?<=["'])\.|(?<=\.)["']/y;

/**
 * Masks every value under a secret-looking key, table or flag of JSON or TOML, however deep. It works on tokens, not
 * on a parse, so that each line keeps its place in a diff and a commented-out secret is masked too.
 */
export function maskSettings(text: string, hasTables: boolean, inComment = false): string {
  let secretTable = false;
  let depth = 0;
  let tableName: string | undefined;
  let secretDepth: number | undefined;
  let previous = '\n';
  let afterSecretFlag = false;
  /** A commented-out table or object goes on over the comment lines below it. */
  let afterSecretComment = false;

  function punctuation(token: string): void {
    if (token === '[' && hasTables && depth === 0 && previous === '\n') tableName = '';
    const endsValue = token === ',' || (token === '\n' && previous !== ':' && previous !== '\n');
    if ('[{'.includes(token)) depth++;
    if (']}'.includes(token)) depth--;
    if (secretDepth !== undefined && (depth < secretDepth || (depth === secretDepth && endsValue))) {
      secretDepth = undefined;
    }
    if (tableName !== undefined && depth === 0) [secretTable, tableName] = [isSecretName(tableName), undefined];
  }

  function word(token: string, isKey: boolean): string {
    const secret = secretTable || secretDepth !== undefined || afterSecretFlag;
    afterSecretFlag = /^["']--?[\w-]+["']$/.test(token) && isSecretName(token);
    if (tableName !== undefined) tableName += ` ${token}`;
    else if (isKey && isSecretName(token)) secretDepth ??= depth;
    else if (secret && !isKey && !/^(?:true|false|null)$/.test(token)) return masked(token);
    return token;
  }

  return text.replace(TOKEN, (token, offset: number) => {
    const opener = /^(?:#+|\/\/+|\/\*)/.exec(token)?.[0];
    if (opener) {
      const body = token.slice(opener.length);
      if (secretTable || secretDepth !== undefined) return opener + body.replace(/\S.*/g, MASK);
      if (inComment) return isSecretName(body) ? `${opener} ${MASK}` : token;
      if (afterSecretComment) return opener + body.replace(/\S.*/g, MASK);
      afterSecretComment = /[[{]/.test(body) && isSecretName(body);
      return opener + maskSettings(body, hasTables, true);
    }
    KEY_END.lastIndex = offset + token.length;
    const isPunctuation = /^[[\]{}=:,\n]$/.test(token);
    if (isPunctuation) punctuation(token);
    const shown = isPunctuation ? token : word(token, KEY_END.test(text));
    previous = token;
    if (token !== '\n') afterSecretComment = false;
    return shown;
  });
}

function isSecretName(name: string): boolean {
  return SECRET_WORD.test(name.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase());
}

function masked(token: string): string {
  return token.includes('\n') ? token.replace(/.+/g, MASK) : `"${MASK}"`;
}
