import { runAndExit } from './exit.js';
import { RECOMMEND } from './groups/recommend.js';
import { startCommand } from './start.js';

export function main(argv: readonly string[]): Promise<never> {
  return runAndExit(() => startCommand(RECOMMEND, argv));
}
