import { join } from 'node:path';
import type { AgentPrompt, Command, Environment } from '../../protocol/bridge.js';
import { parseRung } from '../../protocol/rungs.js';
import { barePrompt, CommandLine, type Grammar, option } from '../kit/command-line.js';
import { homeOf } from '../kit/log-places.js';

const CHOOSES_SESSION = ['--session', '--session-id', '--fork', '-c', '--continue', '-r', '--resume'];
/** A short option of two letters would be read as one with a value, as in `-x t`. */
const LONG_FORMS = new Map([
  ['-xt', '--exclude-tools'],
  ['-nt', '--no-tools'],
]);
const GRAMMAR: Grammar = {
  programs: ['pi', 'pi-coding-agent'],
  none: `-p --print -c --continue -r --resume -a --approve --no-approve --no-session --no-tools --no-builtin-tools
    --no-extensions --no-mcp --no-skills --no-prompt-templates --no-themes --no-context-files --verbose --offline`,
  one: `--mode --provider --model --models --thinking --api-key --system-prompt --append-system-prompt -n --name
    --session --session-id --fork --session-dir --agent-dir -t --tools --exclude-tools -e --extension --skill
    --prompt-template --theme --use-theme --tui-mode --export`,
};

export function readCommand(command: Command): CommandLine {
  const words = command.map((word) => LONG_FORMS.get(word) ?? word);
  return new CommandLine(words, GRAMMAR);
}

/** A pipe, and a wrapper script that shows no mode, are taken to give the stream. */
export function modeOf(line: CommandLine): 'json' | 'rpc' | 'print' | 'screen' {
  const mode = line.value('--mode');
  if (mode === 'json' || mode === 'rpc') return mode;
  if (line.has('-p', '--print')) return 'print';
  return line.isWrapper ? 'json' : 'screen';
}

export function thinkingLevel(effort: string): string {
  return effort === 'none' ? 'off' : effort;
}

export function taskCommand({ prompt, model, conversation, args }: AgentPrompt): Command {
  const rung = model === undefined ? undefined : parseRung(model);
  const choice = [
    ...option('--model', rung?.model),
    ...option('--thinking', rung?.effort && thinkingLevel(rung.effort)),
  ];
  const drop = ['--mode', ...(rung ? ['--model'] : [])];
  const add = ['--mode', 'json', ...choice, ...option('--session', conversation)];
  return [...readCommand(['pi', ...args]).rewrite({ drop, add }), ...asPrompt(prompt)];
}

export function resumeCommand(line: CommandLine, conversation: string, prompt: string): Command | undefined {
  if (line.isWrapper) return taskCommand({ prompt, conversation, args: [] });
  if (line.has('--no-session')) return undefined;
  const words = modeOf(line) === 'rpc' ? [] : asPrompt(prompt);
  return line.rewrite({ drop: CHOOSES_SESSION, add: ['--session', conversation], prompt: words });
}

export function agentFolder(env: Environment, home = homeOf(env)): string {
  return env.PI_CODING_AGENT_DIR?.replace(/^~(?=$|[/\\])/, () => home) || join(home, '.pi', 'agent');
}

export function logFolders(env: Environment): string[] {
  const moved = env.PI_CODING_AGENT_SESSION_DIR;
  return [join(agentFolder(env), 'sessions'), ...(moved ? [moved] : [])];
}

/** A word that starts with `@` names a file, even after `--`. */
function asPrompt(prompt: string): Command {
  return barePrompt(prompt.startsWith('@') ? ` ${prompt}` : prompt);
}
