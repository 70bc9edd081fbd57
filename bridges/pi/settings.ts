import { join } from 'node:path';
import type { Bridge, Command, EditFlags, Environment } from '../../protocol/bridge.js';
import { asString, parseObject } from '../../protocol/json.js';
import { readHarnessSettings } from '../kit/harness-settings.js';
import { agentFolder, readCommand } from './command.js';

const OPENAI = ['gpt-6-luna', 'gpt-6.2-sol'];
const SMALL_AND_LARGE = new Map<unknown, string[]>([
  ['anthropic', ['claude-haiku-4-5', 'claude-opus-5-5']],
  ['github-copilot', ['claude-haiku-4.5', 'claude-opus-5.5']],
  ['google', ['gemini-3.5-flash-lite', 'gemini-3.1-pro-preview']],
  ['openai', OPENAI],
  ['openai-codex', OPENAI],
]);
const ONLY_READ = ['read', 'grep', 'find', 'ls'];

/** pi has no models of its own, so these are of the provider that the user has chosen. */
export function usualModels(env: Environment): Bridge['models'] {
  const provider = asString(readHarnessSettings(join(agentFolder(env), 'settings.json'), parseObject)?.defaultProvider);
  const [small, large] = SMALL_AND_LARGE.get(provider)?.map((model) => `${provider}/${model}`) ?? [];
  return small && large ? { small, large } : undefined;
}

/** pi asks for no permission, so it cannot edit only when the user has taken its tools away. */
export function flagsToEdit(command: Command): EditFlags {
  const line = readCommand(command);
  const tools = line.value('-t', '--tools')?.split(',');
  if (tools === undefined) return line.has('--no-tools') ? ['--tools', 'read,edit,write'] : undefined;
  // An MCP server's tools stay, and may write.
  return tools.every((tool) => ONLY_READ.includes(tool)) ? { perhaps: ['--tools', `${tools},edit,write`] } : undefined;
}
