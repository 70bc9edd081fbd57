import { closeSync, constants, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { join as quoteForShell } from 'shlex';
import { codeOf } from '../../system/setup-error.js';

const DRAIN_MS = 20;

export interface PytestPipe {
  /** For `PYTEST_ADDOPTS`. */
  option: string;
  /** All the reports, one after another. */
  close(): string;
}

/** A named pipe for pytest's JUnit reports: in a file, each run of a chain would overwrite the one before. */
export async function openPytestPipe(folder: string): Promise<PytestPipe> {
  // pytest expands the variable only in a run that a test has started, whose report so goes elsewhere.
  const path = join(folder, 'pytest$PYTEST_CURRENT_TEST');
  await execa('mkfifo', [path]);
  const pipe = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const chunks: Buffer[] = [];
  const drain = (): void => {
    for (let chunk = readWaiting(pipe); chunk.length > 0; chunk = readWaiting(pipe)) chunks.push(chunk);
  };
  const timer = setInterval(drain, DRAIN_MS);
  return {
    option: ` ${quoteForShell([`--junitxml=${path}`])}`,
    close() {
      clearInterval(timer);
      drain();
      closeSync(pipe);
      return Buffer.concat(chunks).toString();
    },
  };
}

function readWaiting(pipe: number): Buffer {
  const buffer = Buffer.allocUnsafe(2 ** 16);
  try {
    return buffer.subarray(0, readSync(pipe, buffer));
  } catch (error) {
    if (codeOf(error) !== 'EAGAIN') throw error;
    return Buffer.alloc(0);
  }
}
