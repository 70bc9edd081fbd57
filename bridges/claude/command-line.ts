import type { AgentPrompt, Command } from '../../protocol/bridge.js';
import { parseRung } from '../../protocol/rungs.js';
import { argumentsOf, barePrompt, CommandLine, type Grammar, option } from '../kit/command-line.js';

const GRAMMAR: Grammar = {
  programs: ['claude', 'claude-code'],
  none: `-p --print -c --continue -h --help -v --version --verbose --allow-account-switch --ax-screen-reader --bare --bg
    --background --brief --chrome --no-chrome --allow-dangerously-skip-permissions --dangerously-skip-permissions
    --desktop --disable-slash-commands --exclude-dynamic-system-prompt-sections --fork-session --forward-subagent-text
    --ide --include-hook-events --include-partial-messages --init --maintenance --mcp-debug --no-session-persistence
    --replay-user-messages --restricted --safe-mode --strict-mcp-config --tmux`,
  one: `--agent --agents --append-system-prompt --append-system-prompt-file --autocompact --debug-file --effort
    --environment --fallback-model --input-format --json-schema --max-budget-usd --max-thinking-tokens --max-turns
    --model -n --name --output-format --permission-mode --permission-prompt-tool --permission-prompts --plugin-dir
    --plugin-url --remote-control-session-name-prefix --resume-session-at --session-id --setting-sources --settings
    --system-prompt --system-prompt-file --system-prompt-snapshot --thinking`,
  optional: '--cloud -d --debug --from-pr --prompt-suggestions --remote-control -r --resume --teleport -w --worktree',
  many: '--add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --file --mcp-config --tools',
};
/** These choose the conversation. */
const CONVERSATION_OPTIONS = [
  ...['-c', '--continue', '-r', '--resume', '--resume-session-at'],
  ...['--session-id', '--fork-session', '--from-pr', '--teleport'],
];

/** A command line that starts Claude Code. */
export class Invocation extends CommandLine {
  readonly headless = this.has('-p', '--print', '--output-format', '--input-format');
  readonly outputFormat = this.value('--output-format') ?? 'text';
  /** The user's stdin carries prompts and control traffic as JSON lines. */
  readonly duplex = this.value('--input-format') === 'stream-json';
  readonly prompt = this.duplex ? undefined : this.words[0];
  /** The unknown option that may own the word which looks like the prompt. */
  readonly doubtfulOption = this.duplex ? undefined : this.grouped.find(({ option }) => !option)?.follows;

  /** A program of another name is taken for a wrapper when it has the options of a headless run. */
  static of(command: Command | undefined): Invocation | undefined {
    const firstOption = command?.findIndex((word) => word.startsWith('-'));
    const invocation = command && new Invocation(command, GRAMMAR, firstOption);
    return !invocation?.isWrapper || invocation.headless ? invocation : undefined;
  }

  resume(conversation: string, prompt: string): Command | undefined {
    if (this.has('--no-session-persistence')) return undefined;
    const words = this.headless && !this.duplex ? barePrompt(prompt) : [];
    return this.rewrite({ drop: CONVERSATION_OPTIONS, add: ['--resume', conversation], prompt: words });
  }
}

export function isClaudeCommand(command: Command): boolean {
  return argumentsOf(command, GRAMMAR.programs) !== undefined;
}

export function taskCommand({ prompt, model, conversation, args }: AgentPrompt): Command {
  const rung = model === undefined ? undefined : parseRung(model);
  const chosen = [...option('--model', rung?.model), ...option('--effort', rung?.effort)];
  const target = [...option('--resume', conversation), '--', prompt];
  return ['claude', '-p', '--output-format', 'stream-json', '--verbose', ...args, ...chosen, ...target];
}
