import { packageFile } from '../package/paths.js';
import { TEAM_URL_VARIABLE } from '../redaction/team-url.js';

interface Errand {
  /** A file of this package, such as `dist/aac.cjs`, and its arguments. */
  command: readonly [string, ...string[]];
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string;
}

/** Starts one of aac's own programs, which goes on after this process has exited. Rejects if it cannot be started. */
export async function startInBackground({ command: [script, ...args], cwd, env, input }: Errand): Promise<void> {
  // Every hook loads this file, and few of them start anything.
  const { execa } = await import('execa');
  const errand = execa(process.execPath, [packageFile(script), ...args], {
    cwd,
    env: { ...env, [TEAM_URL_VARIABLE]: undefined },
    extendEnv: false,
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    reject: false,
  });
  if (errand.pid === undefined) throw await errand;
  errand.unref();
  // execa's own `input` would be written later, when a hook may have exited.
  errand.stdin.end(input);
}
