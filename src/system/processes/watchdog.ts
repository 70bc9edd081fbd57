import { execa } from 'execa';
import { packageFile } from '../package/paths.js';
import { TEAM_URL_VARIABLE } from '../redaction/team-url.js';
import type { ProcessTree } from './process-tree.js';

/** A shell waits for the pipe to close, which costs far less than a second Node; the reaper starts only if needed. */
const WAIT_THEN_REAP = 'while read -r line; do last=$line; done; [ "$last" = done ] || exec "$@" $last';

export interface Watchdog {
  /** Hands over what is known of the tree by now. */
  guard(tree: ProcessTree): void;
  release(): void;
}

/** If aac is killed, nobody reads the agent or holds its limits, so a process outside aac's group ends it. */
export function startWatchdog(run: string, onFailure: (reason: string) => void): Watchdog {
  const reaper = [packageFile('dist/reaper.cjs'), run];
  const options = {
    detached: true,
    env: { [TEAM_URL_VARIABLE]: undefined },
    stdio: ['pipe', 'ignore', 'ignore'],
    reject: false,
  } as const;
  const watchdog =
    process.platform === 'win32'
      ? execa(process.execPath, [...reaper, '--wait'], options)
      : execa('/bin/sh', ['-c', WAIT_THEN_REAP, 'aac-watchdog', process.execPath, ...reaper], options);
  let told = '';
  const tell = (line: string): void => {
    if (line !== told && watchdog.stdin?.writable) watchdog.stdin.write(`${line}\n`);
    told = line;
  };
  void watchdog.then(({ code, signal }) => told === 'done' || onFailure(code ?? signal ?? 'it ended'));
  watchdog.unref();
  return {
    guard: (tree) => tell(tree.words.join(' ')),
    release() {
      tell('done');
      watchdog.stdin?.end();
    },
  };
}
