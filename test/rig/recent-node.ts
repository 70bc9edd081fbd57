import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { CACHE } from './install.js';

const LEAST = '22.19';
// The mark is made last, and checked under the lock, because another test may have been fetching.
const FETCH = `
[ -e whole ] && exit
command -v micromamba >/dev/null || { echo "This test needs Node ${LEAST} or later. Run it on one, name one in RECENT_NODE, or install micromamba, which fetches one." >&2; exit 1; }
rm -rf env
micromamba create --yes --quiet --prefix "$PWD/env" --override-channels --channel conda-forge nodejs=24
touch whole`;

/** The path of a Node 22.19 or later: the one in RECENT_NODE, this one, or else conda-forge's Node 24, fetched once. */
export async function recentNode(): Promise<string> {
  if (process.env.RECENT_NODE) return process.env.RECENT_NODE;
  if (process.versions.node.localeCompare(LEAST, 'en', { numeric: true }) >= 0) return process.execPath;
  const folder = join(CACHE, 'recent-node');
  if (!existsSync(join(folder, 'whole'))) {
    mkdirSync(folder, { recursive: true });
    await execa('flock', ['fetch.lock', 'sh', '-ec', FETCH], { cwd: folder });
  }
  return join(folder, 'env/bin/node');
}
