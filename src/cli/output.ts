import { wrapped } from '../system/text/wrap.js';

export const JSON_OPTION = { json: { type: 'boolean', default: false, describe: 'Print JSON' } } as const;

export function print(text: string): undefined {
  process.stdout.write(`${text}\n`);
}

/** Prose, which a terminal gets in lines of its width. */
export function say(text: string): undefined {
  print(wrapped(text));
}

/** One value on one line, so that several make NDJSON. */
export function printJson(value: unknown): undefined {
  print(JSON.stringify(value));
}

/** A remark for a person, kept out of what a program reads. */
export function note(text: string): void {
  process.stderr.write(`aac: ${text}\n`);
}
