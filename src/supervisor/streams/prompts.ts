import type { Readable } from 'node:stream';

const LINE_FEED = 0x0a;
const PAUSE_MS = 100;
const LONGEST_PROMPT_BYTES = 4096;
const MAY_BE_AN_EVENT = /^\s*(\{|$)/;

/** Gives the unfinished line of text, from its start, whenever the output pauses in it: the program may be asking. */
export function watchForPrompts(output: Readable, show: (text: string) => void): void {
  let open: Buffer | undefined = Buffer.alloc(0);
  const timer = setTimeout(() => {
    // Streaming leaves out a character that is cut in two.
    const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(open, { stream: true });
    if (!MAY_BE_AN_EVENT.test(text)) show(text);
  }, PAUSE_MS).unref();
  output.once('close', () => clearTimeout(timer));
  output.on('data', (chunk: Buffer) => {
    const start = chunk.lastIndexOf(LINE_FEED) + 1;
    const before = start > 0 ? Buffer.alloc(0) : open;
    const rest = chunk.subarray(start);
    open = before && before.length + rest.length <= LONGEST_PROMPT_BYTES ? Buffer.concat([before, rest]) : undefined;
    if (open?.length) timer.refresh();
  });
}
