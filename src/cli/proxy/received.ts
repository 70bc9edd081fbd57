import type { Readable } from 'node:stream';
import { bridgeNamed } from '../../runs/bridges.js';
import type { RunContext } from '../../runs/context.js';
import { isFifo, listenOn, openFifo } from '../../supervisor/transports/listen.js';
import { readStream } from '../../supervisor/transports/read-stream.js';
import { messageOf, SetupError } from '../../system/setup-error.js';
import { exitCodeOfSignal, onEndingSignal } from '../../system/signals.js';
import { note } from '../output.js';
import type { ProxyFlags } from './options.js';
import { proxiedRuns } from './proxied-run.js';

/** One run, read from a pipe until its writers have closed it. */
export async function proxyPipe(context: RunContext, source: Readable, flags: ProxyFlags): Promise<number> {
  checkFlags(context, flags);
  const interrupted = new Promise<NodeJS.Signals>((resolve) => onEndingSignal(resolve));
  const { exitCode } = await proxiedRuns(flags)({
    context,
    source: 'pipe',
    carry: (run, attachments) => readStream(run, { ...attachments, source, interrupted }),
  });
  return exitCode;
}

/** One run for each client of a socket, until aac is told to end. */
export async function proxyListening(context: RunContext, path: string, flags: ProxyFlags): Promise<number> {
  if (isFifo(path)) return proxyPipe(context, openFifo(path), flags);
  checkFlags(context, flags);
  const open = proxiedRuns(flags);
  const live = new Map<Promise<unknown>, (signal: NodeJS.Signals) => void>();
  const told = new Promise<NodeJS.Signals>((resolve) => onEndingSignal(resolve));
  process.stdout.setMaxListeners(0);

  const server = await listenOn(path, (client) => {
    let interrupt: (signal: NodeJS.Signals) => void = () => undefined;
    const interrupted = new Promise<NodeJS.Signals>((resolve) => {
      interrupt = resolve;
    });
    const done: Promise<unknown> = open({
      context,
      source: 'socket',
      mayDraw: live.size === 0,
      carry: (run, attachments) => {
        // On a terminal, a second client's raw lines would run through the first one's view.
        const stdout = process.stdout.isTTY && flags.view ? undefined : attachments.stdout;
        return readStream(run, {
          ...attachments,
          stdout,
          source: client,
          answerTo: client,
          wholeLines: true,
          interrupted,
        });
      },
    })
      .catch((error) => {
        note(messageOf(error));
        client.destroy();
      })
      .finally(() => live.delete(done));
    live.set(done, interrupt);
  });
  if (!flags.quiet) note(`listening on ${path}`);

  const signal = await told;
  server.close();
  for (const interrupt of live.values()) interrupt(signal);
  await Promise.all(live.keys());
  return exitCodeOfSignal(signal);
}

/** Says at once, and not when a client has come, what cannot work for an agent that somebody else starts. */
function checkFlags({ bridges }: RunContext, flags: ProxyFlags): void {
  if (flags.bridge !== undefined) bridgeNamed(bridges, flags.bridge);
  const remedy = 'aac must start it, as in `aac proxy -- COMMAND`';
  if (flags['wait-for-quota']) throw new SetupError(`--wait-for-quota cannot resume this agent: ${remedy}`);
  if (flags.steer) note(`warning: --steer cannot attach to a harness that is running already: ${remedy}`);
}
