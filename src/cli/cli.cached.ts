import { dispatch } from './dispatch.js';
import { runAndExit } from './exit.js';
import { COMMAND_GROUPS, COMMON_GROUPS } from './registry.js';

export function main(argv: readonly string[]): Promise<never> {
  if (argv.length === 0 && process.stdout.isTTY) {
    return runAndExit(async () => (await import('./overview.js')).showOverview());
  }
  return runAndExit(() => dispatch({ groups: COMMAND_GROUPS, common: COMMON_GROUPS }, argv));
}
