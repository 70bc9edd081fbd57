import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { suggest } from '../../src/cli/commands/completion/suggest.js';
import { COMMANDS } from '../../src/cli/registry.js';
import { findProgram } from '../../src/system/find-program.js';
import { AAC, sandbox } from '../support/aac.js';

/** Each prints what its shell would offer after `aac stack re`. */
const ASK = {
  bash: 'eval "$(aac completion bash)"; COMP_WORDS=(aac stack re); COMP_CWORD=2; _aac; echo "$COMPREPLY"',
  zsh: 'compdef() {}; _describe() { print -l $found; }; eval "$(aac completion zsh)"; words=(aac stack re); CURRENT=3; _aac',
  fish: 'aac completion fish | source; complete -C "aac stack re"',
};

test.each([
  ['pro', ['proxy']],
  ['adapter', ['adapters', 'adapter']],
  ['stack plan --js', ['--json']],
  ['adapter ', ['install', 'list', 'remove']],
  ['proxy --max-c', ['--max-cost']],
  ['proxy --no-v', ['--no-view']],
  ['proxy --strategy ', ['cheap_first', 'plan_first']],
  ['proxy --summary ', []],
  ['proxy -- agent --max', []],
  ['nonsense --', []],
])('completes `aac %s`', async (line, expected) => {
  expect((await suggest(COMMANDS, line.split(' '))).map(([word]) => word)).toEqual(expected);
});

test.for(Object.entries(ASK))('completes in %s', ([shell, line], { skip }) => {
  skip(findProgram(shell, process.env) === undefined);
  const box = sandbox();
  mkdirSync(box.path('bin'));
  symlinkSync(AAC, box.path('bin/aac'));
  const env = { ...box.env, PATH: `${box.path('bin')}:${box.env.PATH}` };
  expect(execFileSync(shell, ['-c', line], { env, encoding: 'utf8' })).toMatch(/^recommend([\t:]The fewest.*)?\n$/);
});
