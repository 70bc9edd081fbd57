import { dispatch } from './dispatch.js';
import { runAndExit } from './exit.js';
import { PROXY } from './groups/proxy.js';

export function main(argv: readonly string[]): Promise<never> {
  return runAndExit(() => dispatch({ groups: [{ title: 'Commands', commands: [PROXY] }] }, argv));
}
