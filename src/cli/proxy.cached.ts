import { runAndExit } from './exit.js';
import { PROXY } from './groups/proxy.js';
import { startCommand } from './start.js';

export function main(argv: readonly string[]): Promise<never> {
  return runAndExit(() => startCommand(PROXY, argv));
}
