import { dispatch } from './dispatch.js';
import { runAndExit } from './exit.js';
import { COMMAND_GROUPS } from './registry.js';

export function main(argv: readonly string[]): Promise<never> {
  return runAndExit(() => dispatch(COMMAND_GROUPS, argv));
}
