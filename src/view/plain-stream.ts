import { StringDecoder } from 'node:string_decoder';
import { plainText } from '../system/text/plain-text.js';

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what is being held back
const UNFINISHED = /(?:\x1b(?:\][^\x07\x1b\n]{0,4096}\x1b?|\[[0-?]{0,64})?|\r)$/;

/** Turns a byte stream into plain text, wherever its chunks cut a character or an escape sequence. */
export class PlainStream {
  readonly #decoder = new StringDecoder('utf8');
  #held = '';

  write(chunk: Buffer): string {
    const text = this.#held + this.#decoder.write(chunk);
    this.#held = UNFINISHED.exec(text)?.[0] ?? '';
    return plainLines(text.slice(0, text.length - this.#held.length));
  }

  end(): string {
    const rest = this.#held + this.#decoder.end();
    this.#held = '';
    return plainLines(rest);
  }
}

/** A progress meter returns to the start of its line; here each of its states gets a line. */
function plainLines(text: string): string {
  return plainText(text.replace(/\r+\n?/g, '\n'));
}
