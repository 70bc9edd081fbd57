import { SetupError } from '../../../system/setup-error.js';
import { type CommandDefinition, type CommandEntry, defineCommand } from '../../command.js';
import { print } from '../../output.js';
import { COMPLETION_SCRIPTS } from './scripts.js';
import { suggest } from './suggest.js';

const HOW = `bash: aac completion bash >> ~/.bashrc
zsh:  aac completion zsh >> ~/.zshrc   (after compinit)
fish: aac completion fish > ~/.config/fish/completions/aac.fish`;

export function completionCommand(commands: readonly CommandEntry[]): CommandDefinition {
  return defineCommand({
    usage: ['bash|zsh|fish'],
    words: { min: 0, max: 1 },
    options: (parser) => parser.options({ complete: { type: 'boolean', hidden: true } }).epilog(HOW),
    async run(flags, { words: [shell = ''], afterDashes }) {
      if (flags.complete) {
        for (const suggestion of await suggest(commands, afterDashes)) print(suggestion.join('\t'));
        return 0;
      }
      const script = COMPLETION_SCRIPTS.get(shell);
      if (script === undefined) throw new SetupError(`name a shell: ${[...COMPLETION_SCRIPTS.keys()].join(', ')}`);
      return print(script);
    },
  });
}
