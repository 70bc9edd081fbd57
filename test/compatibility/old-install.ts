import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { fixture, ROOT } from '../support/aac.js';

/** Where `scripts/keep-release-install.sh` had the release, which the stored files name. */
export const OLD_TOP = '/tmp/aac-release';
export const OLD_INSTALLS = readdirSync(fixture('compatibility/installs'));

/** Puts a release's install under `top`, as if today's build had replaced the package that it names. */
export function restoreInstall(release: string, top: string) {
  const moved = (text: string) =>
    text
      .replaceAll(`${OLD_TOP}/node`, process.execPath)
      .replaceAll(`${OLD_TOP}/package`, resolve(ROOT))
      .replaceAll(OLD_TOP, top);
  const kept = fixture(`compatibility/installs/${release}`);
  cpSync(kept, top, { recursive: true });
  for (const name of readdirSync(kept, { recursive: true, encoding: 'utf8' })) {
    const path = join(top, name);
    if (statSync(path).isDirectory() || name.endsWith('.db')) continue;
    if (name.endsWith('.state')) {
      const session = deserialize(readFileSync(path));
      // The session is still open. After a long pause, a repeated call would be a wait and no loop.
      for (const call of session.run.progress.state.main.window.calls) call.ts = Date.now();
      const offsets = new Map([...session.offsets].map(([log, offset]) => [moved(log), offset]));
      writeFileSync(path, serialize({ ...session, cwd: moved(session.cwd), offsets }));
    } else writeFileSync(path, moved(readFileSync(path, 'utf8')));
  }
}
