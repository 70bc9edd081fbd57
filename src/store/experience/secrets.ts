import { redact } from '../../system/redaction/redact.js';

const LABEL = /(?:key|token|secret|passw(?:or)?d|credentials?)["']?/;
/** `token = next`, `token: read(…)`, `token: string;` or `token: "${name}"`, but not `TOKEN=abcdef`. */
const CODE_VALUE = / = (?=[a-z_]+\b)|\s?[:=]\s?(?=[a-z_]+(?:\.[a-z_]|[([<,;)]| [|=])|["'`]?(?:\$\{|\{|=))/;
const LABELLED_CODE = new RegExp(`(${LABEL.source})(?:${CODE_VALUE.source})`, 'gi');
const SCHEME_IN_PROSE = /\b([Bb]asic|[Bb]earer) (?=[A-Z]?[a-z]+\b|\$?\{)/g;

/** Redaction may mask too much at no cost. Here that would cost every patch near a variable named `token` its reuse. */
export function holdsSecret(source: string): boolean {
  const unlabelled = source.replace(LABELLED_CODE, '$1; ').replace(SCHEME_IN_PROSE, '$1; ');
  return redact(unlabelled) !== unlabelled;
}
