import { expect, test } from 'vitest';
import { flagsToEdit, usualModels } from '../../../bridges/pi/settings.js';
import { sandbox } from '../../support/aac.js';

test("the usual models are those of the user's provider, and there are none for an unknown one", () => {
  const box = sandbox();
  const modelsOf = (defaultProvider) => {
    box.write('settings.json', JSON.stringify({ defaultProvider }));
    return usualModels({ PI_CODING_AGENT_DIR: box.cwd });
  };
  expect(modelsOf('openai-codex')).toEqual({ small: 'openai-codex/gpt-6-luna', large: 'openai-codex/gpt-6.2-sol' });
  expect([modelsOf('ollama'), modelsOf(undefined)]).toEqual([undefined, undefined]);
});

test.each([
  ['Fix', undefined],
  ['--tools read,bash Fix', undefined],
  ['--tools +grep Fix', undefined],
  ['-t read,ls Fix', { perhaps: ['--tools', 'read,ls,edit,write'] }],
  ['-nt Fix', ['--tools', 'read,edit,write']],
])('`pi %s` needs these flags to edit: %j', (args, flags) => {
  expect(flagsToEdit(['pi', ...args.split(' ')])).toEqual(flags);
});
