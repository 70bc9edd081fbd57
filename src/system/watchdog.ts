import { spawn } from 'node:child_process';
import { packageFile } from './package/paths.js';
import type { ProcessTree } from './process-tree.js';
import { TEAM_URL_VARIABLE } from './redaction/team-url.js';

const SAMPLE_MS = 500;
/** A shell waits for the pipe to close, which costs far less than a second Node; the reaper starts only if needed. */
const WAIT_THEN_REAP = 'while read -r line; do last=$line; done; [ "$last" = done ] || exec "$@" $last';

export interface Watchdog {
  guard(pid: number, tree: ProcessTree): void;
  release(): void;
}

/** If aac is killed, nobody reads the agent or holds its limits, so a process outside aac's group ends it. */
export function startWatchdog(run: string, onError: (error: Error) => void): Watchdog {
  const reaper = [packageFile('dist/reaper.cjs'), run];
  const options = {
    detached: true,
    env: { ...process.env, [TEAM_URL_VARIABLE]: undefined },
    stdio: ['pipe', 'ignore', 'ignore'] as ['pipe', 'ignore', 'ignore'],
    windowsHide: true,
  };
  const watchdog =
    process.platform === 'win32'
      ? spawn(process.execPath, [...reaper, '--wait'], options)
      : spawn('/bin/sh', ['-c', WAIT_THEN_REAP, 'aac-watchdog', process.execPath, ...reaper], options);
  watchdog.on('error', onError).unref();
  watchdog.stdin?.on('error', onError);
  let timer: NodeJS.Timeout | undefined;
  let told = '';
  return {
    guard(pid, tree) {
      const tell = (): void => {
        const line = `${pid} ${tree.sample().join(' ')}\n`;
        if (line !== told) watchdog.stdin?.write(line);
        told = line;
      };
      tell();
      timer = setInterval(tell, SAMPLE_MS).unref();
    },
    release() {
      clearInterval(timer);
      watchdog.stdin?.end('done\n');
    },
  };
}
