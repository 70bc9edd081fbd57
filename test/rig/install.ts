import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import type { AgentCli } from './agents/agent-cli.js';

export const CACHE = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');

// The link is made last, so it marks a whole install. The check is repeated because another test may have held the lock.
const INSTALL = `
[ -e "bin/$1" ] && grep -q "\\"version\\": *\\"$3\\"" "node_modules/$2/package.json" && exit
rm -f "bin/$1"
npm install --prefix . --ignore-scripts --no-audit --no-fund "$2@$3"
ln -s "../node_modules/$4" "bin/$1"`;

/** Installs the pinned version unless it is there, and gives the folder for PATH. */
export async function installCli(cli: AgentCli): Promise<string> {
  const prefix = join(process.env.AGENT_CLIS || join(CACHE, 'agent-clis'), cli.name);
  const bin = join(prefix, 'bin');
  if (existsSync(join(bin, cli.name)) && installedVersion(prefix, cli) === cli.version) return bin;
  mkdirSync(bin, { recursive: true });
  const values = [cli.name, cli.package, cli.version, cli.binary];
  await execa('flock', ['install.lock', 'sh', '-ec', INSTALL, 'sh', ...values], { cwd: prefix });
  return bin;
}

function installedVersion(prefix: string, cli: AgentCli): string {
  return JSON.parse(readFileSync(join(prefix, 'node_modules', cli.package, 'package.json'), 'utf8')).version;
}
