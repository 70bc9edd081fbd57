import { STDERR_KEY } from '../../protocol/hooks.js';
import { type JsonObject, parseObject } from '../../protocol/json.js';

/**
 * The whole life of a program that a harness runs as a hook: it reads one payload from stdin, prints the answer, and
 * exits 0. This is the boundary at which a hook fails open, since printing nothing means "no opinion".
 * `streamWaitMs` is how long the harness may take to write the payload, and again to read the answer.
 */
export function runHookProgram(answer: (payload: JsonObject) => Promise<JsonObject>, streamWaitMs: number): void {
  const leave = (): never => process.exit(0);
  process.on('uncaughtException', leave);
  const respond = async (): Promise<void> => {
    const payload = parseObject((await within(streamWaitMs, readInput()))?.trim() ?? '');
    const { [STDERR_KEY]: notice, ...output } = payload ? await answer(payload) : {};
    if (notice) await within(streamWaitMs, write(process.stderr, `${notice}\n`));
    if (Object.keys(output).length > 0) await within(streamWaitMs, write(process.stdout, JSON.stringify(output)));
  };
  respond().then(leave, leave);
}

/** The result of the work, or `undefined` if it takes longer. */
export function within<Result>(ms: number, work: Promise<Result>): Promise<Result | undefined> {
  // On a busy machine the time may be up while the result is waiting to be read, so I/O gets one more turn.
  return Promise.race([
    work,
    new Promise<undefined>((resolve) => setTimeout(() => setImmediate(resolve, undefined), ms)),
  ]);
}

function write(stream: NodeJS.WriteStream, text: string): Promise<unknown> {
  return new Promise((resolve) => stream.write(text, resolve));
}

function readInput(): Promise<string> {
  return new Promise((resolve) => {
    let text = '';
    process.stdin.setEncoding('utf8').on('data', (chunk: string) => {
      text += chunk;
    });
    process.stdin.on('end', () => resolve(text));
  });
}
