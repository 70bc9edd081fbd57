import { connect } from 'node:net';
import { Readable } from 'node:stream';
import { type Answer, AnswerFilter } from './client-answers.js';

/** A stream that nobody reads must not fill the agent's memory. */
const MAX_UNSENT_BYTES = 64 * 1024 * 1024;

/** What carries a client's lines to aac, and the answers back. */
export interface Channel {
  /** What else came on stdin, when that is the way back. */
  readonly userInput?: Readable;
  send(line: string): void;
  expectAnswers(isExpecting: boolean): void;
  close(): void;
}

interface Listener {
  answered(answer: Answer): void;
  /** No more answers can come. */
  ended(): void;
}

/** Stdin is read, and keeps the process alive, only while an answer or the user's input is being waited for. */
export function stdioChannel({ answered, ended }: Listener): Channel {
  const { stdin, stdout } = process;
  const wants = { answers: false, input: false };
  let isOpen = true;
  let bytesAtLineEnd = 0;
  const want = (what: keyof typeof wants, isWanted: boolean): void => {
    wants[what] = isWanted;
    const hasReader = userInput.readableFlowing === true || userInput.listenerCount('readable') > 0;
    const isReadByOthers = stdin.listenerCount('data') + stdin.listenerCount('readable') > 1;
    // A file on stdin has neither `ref` nor `unref`.
    if (wants.answers || (wants.input && hasReader)) stdin.resume().ref?.();
    else if (!isReadByOthers) stdin.pause().unref?.();
  };
  const userInput: Readable = new Readable({ read: () => want('input', true) });
  for (const change of ['pause', 'resume']) userInput.on(change, () => want('input', wants.input));
  userInput.on('close', () => want('input', false));

  const filter = new AnswerFilter(answered, (bytes) => {
    // The stream asks again once its reader has room, which is what keeps the backpressure.
    want('input', false);
    userInput.push(bytes);
  });
  const finish = (): void => {
    filter.end();
    userInput.push(null);
    ended();
  };
  stdin.on('data', (chunk: Buffer | string) => filter.write(typeof chunk === 'string' ? Buffer.from(chunk) : chunk));
  stdin.once('end', finish).once('error', finish);
  stdout.on('error', ended);
  want('answers', false);
  return {
    userInput,
    send(line) {
      if (!isOpen || !stdout.writable) return;
      // What the agent has printed since, such as a streamed answer, may have stopped in the middle of a line.
      stdout.write((stdout.bytesWritten ?? 0) > bytesAtLineEnd ? `\n${line}` : line);
      bytesAtLineEnd = stdout.bytesWritten;
    },
    expectAnswers: (isExpecting) => want('answers', isExpecting),
    close() {
      isOpen = false;
    },
  };
}

export function socketChannel(path: string, { answered, ended }: Listener): Channel {
  const filter = new AnswerFilter(answered, () => undefined);
  const socket = connect({ path }).unref();
  socket.on('data', (chunk: Buffer) => filter.write(chunk));
  socket.on('error', ended).on('close', ended);
  return {
    send(line) {
      if (socket.writableLength > MAX_UNSENT_BYTES) socket.destroy();
      if (socket.writable) socket.write(line);
    },
    // The question's own timer keeps the process alive.
    expectAnswers: () => undefined,
    close: () => void socket.end(),
  };
}
