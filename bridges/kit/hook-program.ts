import { STDERR_KEY } from '../../protocol/hooks.js';
import { type JsonObject, parseObject } from '../../protocol/json.js';
import { jsonExcess, overLimit } from '../../protocol/json-size.js';

const MAX_PAYLOAD_MEBIBYTES = 16;
const DRAIN_MS = 250;

/**
 * The whole life of a program that a harness runs as a hook: it reads one payload from stdin, prints the answer, and
 * exits 0. This is the boundary at which a hook fails open, since printing nothing means "no opinion".
 * `streamWaitMs` is how long the harness may take to write the payload, and again to read the answer.
 */
export function runHookProgram(answer: (payload: JsonObject) => Promise<JsonObject>, streamWaitMs: number): void {
  const leave = (): never => process.exit(0);
  process.on('uncaughtException', leave);
  const respond = async (): Promise<void> => {
    const { payload, excess } = (await within(streamWaitMs, readPayload())) ?? {};
    const refusal = { [STDERR_KEY]: `aac: this hook's payload is ignored, as ${excess}` };
    const { [STDERR_KEY]: notice, ...output }: JsonObject = excess ? refusal : payload ? await answer(payload) : {};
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

/** Past the limit, the rest is dropped for a moment more, so that the harness does not write to a closed pipe. */
function readPayload(): Promise<{ payload?: JsonObject; excess?: string }> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const refuse = (): void => resolve({ excess: overLimit(MAX_PAYLOAD_MEBIBYTES, 'MiB') });
    const take = (chunk: Buffer): void => {
      size += chunk.length;
      if (size <= MAX_PAYLOAD_MEBIBYTES * 2 ** 20) return void chunks.push(chunk);
      process.stdin.off('data', take).off('end', parse).on('end', refuse).resume();
      setTimeout(refuse, DRAIN_MS);
    };
    const parse = (): void => {
      const text = Buffer.concat(chunks.splice(0)).toString().trim();
      const excess = jsonExcess(text);
      resolve(excess ? { excess } : { payload: parseObject(text) });
    };
    process.stdin.on('data', take).on('end', parse);
  });
}
