import { dispatch } from './dispatch.js';
import { runAndExit } from './exit.js';
import { RECOMMEND } from './groups/recommend.js';

export function main(argv: readonly string[]): Promise<never> {
  return runAndExit(() => dispatch([{ title: 'Commands', commands: [RECOMMEND] }], argv));
}
