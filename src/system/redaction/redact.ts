import type { Environment } from '../../../protocol/bridge.js';
import { teamPasswords } from './team-url.js';

export const MASK = '[redacted]';

const SECRET_NAME = /key|token|secret|passw|credential|auth|canary/i;
const MIN_SECRET_LENGTH = 8;

const KNOWN_TOKENS =
  /\b(?:sk-[\w-]{16,}|[sr]k_live_\w{12,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|npm_\w{30,}|xox[abprs]-[\w-]{10,}|A[KS]IA[0-9A-Z]{16}|AIza[\w-]{30,}|eyJ[\w-]{10,}\.[\w.-]{10,})|-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*/g;
const LABELLED =
  /((?:api[_-]?key|_key|token|secret|passw(?:or)?d|credentials?)\\?["']?\s?[:=]\s?\\?["']?|--(?:api-key|token|secret|password) |Bearer |Basic )[^\s"'\\,;&]{6,}/gi;
const URL_PASSWORD = /(:\/\/[^\s:/@]*:)[^\s/@]+(?=@)/g;

export type Redact = (text: string) => string;

/** Masks well-known tokens, values labelled as secrets, and the values of secret-looking environment variables. */
export function createRedactor(env: Environment): Redact {
  const secrets = Object.entries(env)
    .filter(([name, value]) => SECRET_NAME.test(name) && isSecretLike(value ?? ''))
    .map(([, value]) => value ?? '')
    .concat(teamPasswords(env).filter((password) => password.length >= MIN_SECRET_LENGTH))
    .sort((a, b) => b.length - a.length);
  return (text) => {
    let result = text;
    for (const secret of secrets) if (result.includes(secret)) result = result.replaceAll(secret, MASK);
    return result.replace(KNOWN_TOKENS, MASK).replace(LABELLED, `$1${MASK}`).replace(URL_PASSWORD, `$1${MASK}`);
  };
}

let ofThisProcess: Redact | undefined;

/** The redactor for this process's environment. */
export function redact(text: string): string {
  ofThisProcess ??= createRedactor(process.env);
  return ofThisProcess(text);
}

/** A path or a number under such a name, as in `SSH_AUTH_SOCK` or `MAX_TOKENS`, is no secret. */
function isSecretLike(value: string): boolean {
  return value.length >= MIN_SECRET_LENGTH && !/^(\/|\d+$)/.test(value);
}
