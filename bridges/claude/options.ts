import type { Command } from '../../protocol/bridge.js';

/** An option with its values, or a word that stands alone. */
export interface Argument {
  option?: string;
  words: string[];
  /** It follows an option that we do not know, and may be that option's value. */
  doubtful?: boolean;
}

const names = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

const SWITCHES = names(`
  -p --print -c --continue -h --help -v --version --verbose --allow-account-switch --ax-screen-reader --bare --bg
  --background --brief --chrome --no-chrome --allow-dangerously-skip-permissions --dangerously-skip-permissions
  --desktop --disable-slash-commands --exclude-dynamic-system-prompt-sections --fork-session --forward-subagent-text
  --ide --include-hook-events --include-partial-messages --init --maintenance --mcp-debug --no-session-persistence
  --replay-user-messages --restricted --safe-mode --strict-mcp-config --tmux`);
const ONE_VALUE = names(`
  --agent --agents --append-system-prompt --append-system-prompt-file --autocompact --debug-file --effort --environment
  --fallback-model --input-format --json-schema --max-budget-usd --max-thinking-tokens --max-turns --model -n --name
  --output-format --permission-mode --permission-prompt-tool --permission-prompts --plugin-dir --plugin-url
  --remote-control-session-name-prefix --resume-session-at --session-id --setting-sources --settings --system-prompt
  --system-prompt-file --system-prompt-snapshot --thinking`);
const OPTIONAL_VALUE = names(`
  --cloud -d --debug --from-pr --prompt-suggestions --remote-control -r --resume --teleport -w --worktree`);
const MANY_VALUES = names(`
  --add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --file --mcp-config --tools`);

/** Groups the words as Claude Code's own parser does, which is the only way to tell the prompt from a value. */
export function groupArguments(args: Command): Argument[] {
  const groups: Argument[] = [];
  const words = [...args];
  let doubtful = false;
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === '--') return [...groups, ...words.map((rest) => ({ words: [rest] }))];
    if (!isOption(word)) {
      groups.push({ words: [word], doubtful });
      doubtful = false;
    } else if (/^-[pc][a-z]/.test(word)) {
      words.unshift(word.slice(0, 2), `-${word.slice(2)}`);
    } else {
      const [option = word, ...attached] = word.split('=');
      const count = attached.length > 0 ? 0 : countValues(option, words);
      groups.push({ option, words: [word, ...words.splice(0, count ?? 0)] });
      doubtful = count === undefined;
    }
  }
  return groups;
}

function countValues(option: string, following: Command): number | undefined {
  if (SWITCHES.has(option)) return 0;
  if (ONE_VALUE.has(option)) return 1;
  const nextOption = following.findIndex(isOption);
  const plain = nextOption === -1 ? following.length : nextOption;
  if (OPTIONAL_VALUE.has(option)) return Math.min(plain, 1);
  return MANY_VALUES.has(option) ? Math.max(plain, 1) : undefined;
}

function isOption(word: string): boolean {
  return word.length > 1 && word.startsWith('-');
}
