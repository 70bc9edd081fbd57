import { homedir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Environment, Host } from '../../protocol/bridge.js';
import type { EventOf } from '../../protocol/events.js';
import { asString, valueAt } from '../../protocol/json.js';
import { readHarnessSettings } from '../kit/harness-settings.js';
import { concreteModel, FORMAT, MODEL, pinnedModel, readCommand } from './command.js';

/** What the short names mean for an account with access to previews. They only pick a price before the first reply. */
const ALIASES = { pro: 'gemini-3.1-pro-preview', flash: 'gemini-3.8-flash', 'flash-lite': 'gemini-3.5-flash-lite' };
const BILLING = new Map<string, 'plan' | 'key'>([
  ['oauth-personal', 'plan'],
  ['gemini-api-key', 'key'],
  ['vertex-ai', 'key'],
]);

/** How Gemini CLI will run, by its command line, environment and settings files. */
export interface Setup {
  hello: EventOf<'hello'>;
  model: string | undefined;
  /** `undefined` when aac did not start Gemini CLI itself. */
  format: string | undefined;
  /** A value by its dotted name. */
  setting(name: string): unknown;
}

export function readSetup({ command, cwd, env }: Host): Setup {
  const hello = { type: 'hello', agent: 'gemini', aliases: ALIASES } as const;
  if (command === undefined) return { hello, model: undefined, format: undefined, setting: () => undefined };

  const files = [
    env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(systemFolder(), 'settings.json'),
    join(cwd, '.gemini', 'settings.json'),
    join(userHome(env), '.gemini', 'settings.json'),
  ].map(readSettings);
  const setting = (name: string): unknown =>
    files.map((file) => valueAt(file, name.split('.'))).find((value) => value !== undefined);
  const line = readCommand(command);
  const billing = BILLING.get(asString(setting('security.auth.selectedType')) ?? loginOf(env));
  return {
    hello: { ...hello, pinned_model: pinnedModel(line), billing },
    model: concreteModel(line.value(...MODEL) || env.GEMINI_MODEL || asString(setting('model.name'))),
    format: line.isWrapper ? undefined : (line.value(...FORMAT) ?? asString(setting('output.format')) ?? 'text'),
    setting,
  };
}

/** The folder that holds `.gemini`. */
export function userHome(env: Environment): string {
  return env.GEMINI_CLI_HOME || env.HOME || homedir();
}

function loginOf(env: Environment): string {
  if (env.GOOGLE_GENAI_USE_GCA === 'true') return 'oauth-personal';
  if (env.GOOGLE_GENAI_USE_VERTEXAI === 'true') return 'vertex-ai';
  return env.GEMINI_API_KEY ? 'gemini-api-key' : '';
}

export function systemFolder(): string {
  if (process.platform === 'win32') return 'C:\\ProgramData\\gemini-cli';
  return process.platform === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli';
}

export function readSettings(file: string): unknown {
  return readHarnessSettings(file, parse);
}
