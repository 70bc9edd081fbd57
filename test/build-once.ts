import { execFileSync } from 'node:child_process';

/** Tests spawn the built command, so it must match the source. */
export default function buildOnce() {
  execFileSync(process.execPath, ['scripts/build.mjs'], { stdio: 'inherit' });
}
