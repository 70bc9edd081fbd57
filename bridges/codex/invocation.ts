import type { AgentPrompt, Command } from '../../protocol/bridge.js';
import { parseRung } from '../../protocol/rungs.js';
import { barePrompt, CommandLine, type Grammar, option } from '../kit/command-line.js';

const GRAMMAR: Grammar = {
  programs: ['codex'],
  subcommands: 1,
  one: `-c --config --enable --disable -m --model -p --profile -s --sandbox -C --cd -a --ask-for-approval
    -o --output-last-message --output-schema --color --add-dir --local-provider --env --remote --remote-auth-token-env
    --thread-source --cyber-access-program --listen --code-mode-host --startup-client-info --cloud-skills-snapshot
    --base --commit --title`,
  many: '-i --image',
};
/** After these, an image option takes one value. */
const EXEC_SUBCOMMANDS = ['resume', 'fork', 'review'];
/** Options that choose a thread or belong to its first prompt. */
const FIRST_TURN_ONLY = '-i --image --last --all --worktree --uncommitted --base --commit --title'.split(' ');

/** A Codex command line, taken apart. */
export class Invocation extends CommandLine {
  /** `other` is the terminal interface, and every subcommand that is not an agent on stdio. */
  readonly mode = modeOf(this);
  readonly json = this.has('--json', '--experimental-json');
  readonly prompt = this.mode === 'exec' ? promptOf(this) : undefined;

  /** `exec resume` rejects options such as `--sandbox`, so the user's options all go before `resume`. */
  resume(thread: string, prompt: string, add: Command = []): Command {
    const own = this.mode === 'exec' ? this : parseInvocation([...this.program, 'exec']);
    return own.rewrite({ drop: FIRST_TURN_ONLY, add, prompt: ['resume', thread, ...barePrompt(prompt)] });
  }
}

export function parseInvocation(command: Command): Invocation {
  const invocation = new Invocation(command, GRAMMAR);
  if (!EXEC_SUBCOMMANDS.includes(invocation.words[1] ?? '')) return invocation;
  return new Invocation(command, { ...GRAMMAR, optional: GRAMMAR.many });
}

export function rungOptions(rung: string | undefined): Command {
  if (rung === undefined) return [];
  const { model, effort } = parseRung(rung);
  return ['-m', model, ...option('-c', effort && `model_reasoning_effort="${effort}"`)];
}

export function taskCommand({ prompt, model, conversation, args }: AgentPrompt): Command {
  const format = args.includes('--json') ? [] : ['--json'];
  return ['codex', 'exec', ...args, ...format, ...rungOptions(model), ...option('resume', conversation), '--', prompt];
}

function modeOf(line: CommandLine): 'exec' | 'app-server' | 'other' {
  const [first, second] = line.words;
  if (line.has('-h', '--help', '-V', '--version') || line.literal?.length === line.words.length) return 'other';
  if (first === 'exec' || first === 'e') return second === 'help' ? 'other' : 'exec';
  const onStdio = (line.value('--listen') ?? 'stdio://') === 'stdio://';
  return first === 'app-server' && (second === undefined || second === 'proxy') && onStdio ? 'app-server' : 'other';
}

function promptOf(line: CommandLine): string | undefined {
  const [, second = ''] = line.words;
  const namesThread = second !== 'review' && !line.has('--last');
  const prompt = line.words[EXEC_SUBCOMMANDS.includes(second) ? (namesThread ? 3 : 2) : 1];
  return prompt === '-' ? undefined : prompt;
}
