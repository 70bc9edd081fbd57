import type { Writable } from 'node:stream';
import { honourNohup } from '../system/processes/nohup.js';
import { takeTeamUrl } from '../system/redaction/team-url.js';
import { codeOf, EXIT_SETUP, SetupError } from '../system/setup-error.js';
import { plainText } from '../system/text/plain-text.js';

const FLUSH_AFTER_SIGNAL_MS = 1000;

/** Runs one command line and exits. This is the boundary at which errors become messages. */
export async function runAndExit(command: () => Promise<number | undefined>): Promise<never> {
  takeTeamUrl();
  honourNohup();
  // A reader that has seen enough, as `head` has, is no error.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', reportUnlessBrokenPipe);
  let exitCode = EXIT_SETUP;
  try {
    exitCode = (await command()) ?? 0;
  } catch (error) {
    const isExpected = error instanceof SetupError || codeOf(error) !== undefined;
    const text = error instanceof Error ? (isExpected ? error.message : (error.stack ?? error.message)) : String(error);
    process.stderr.write(`aac: ${plainText(text)}\n`);
  }
  if (exitCode > 128) setTimeout(() => process.exit(exitCode), FLUSH_AFTER_SIGNAL_MS);
  await Promise.all([flushed(process.stdout), flushed(process.stderr)]);
  process.exit(exitCode);
}

function reportUnlessBrokenPipe(error: Error): void {
  const isReaderGone = ['EPIPE', 'ECONNRESET', 'EIO'].includes(codeOf(error) ?? '');
  if (!isReaderGone && process.stderr.writable)
    process.stderr.write(`aac: cannot write the output: ${error.message}\n`);
}

function flushed(stream: Writable): Promise<unknown> | undefined {
  return stream.writableLength > 0 ? new Promise((resolve) => stream.write('', resolve)) : undefined;
}
