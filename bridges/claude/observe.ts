import type { Host, Launch, Session, Visibility } from '../../protocol/bridge.js';
import { followOwnLog } from '../kit/own-log.js';
import { Invocation } from './command-line.js';
import { Decoder } from './decode/decoder.js';
import { ownLog } from './own-log.js';
import { configuredModel } from './settings.js';

export const STREAM_VISIBILITY: Visibility = { usage: 'request', steps: true, runningTools: true, quota: true };

export function observe(host: Host): Session {
  const invocation = Invocation.of(host.command);
  const model = invocation && configuredModel(invocation, host);
  const decoder = new Decoder((event) => host.emit(event), model);
  announce(host, invocation, model);
  if (invocation?.headless && invocation.prompt) decoder.goal(invocation.prompt);
  return {
    visibility: visibilityOf(invocation),
    interactive: invocation !== undefined && (invocation.duplex || !invocation.headless),
    // After SIGINT it still reports the turn's totals; after SIGTERM it does not.
    stopSignal: invocation?.headless ? 'SIGINT' : 'SIGTERM',
    launch: terminalLaunch(host, invocation),
    decode: (line) => decoder.decode(line),
    finish: () => decoder.finish(),
    ...(invocation && isPlain(invocation) && followOwnLog(host, ownLog(invocation, host))),
    resumeCommand: (conversation, prompt) =>
      invocation ? invocation.resume(conversation, prompt) : ['claude', '-p', '--resume', conversation, prompt],
  };
}

/** Tells what is known before the first line. */
export function announce(host: Host, invocation: Invocation | undefined, model: string | undefined): void {
  const pinned = invocation?.value('--model');
  host.emit({ type: 'hello', agent: 'claude', ...(pinned && { pinned_model: pinned }) });
  if (model) host.emit({ type: 'conversation', model });
}

/** It prints only its answer, and keeps a transcript. */
function isPlain(invocation: Invocation): boolean {
  const keepsNone = invocation.has('--no-session-persistence', '-h', '--help', '-v', '--version');
  return invocation.headless && invocation.outputFormat === 'text' && !keepsNone;
}

/** Behind a pipe, an interactive Claude Code would turn itself into a headless one. */
function terminalLaunch({ command }: Host, invocation: Invocation | undefined): Launch | undefined {
  return command && invocation?.headless === false && process.stdout.isTTY ? { command, stdout: 'inherit' } : undefined;
}

function visibilityOf(invocation: Invocation | undefined): Visibility {
  if (!invocation || invocation.outputFormat === 'stream-json') return { ...STREAM_VISIBILITY, remedy: 'add --steer' };
  // With --verbose, the JSON format is one array of all lines instead of the result.
  const printsResult = invocation.outputFormat === 'json' && !invocation.has('--verbose');
  return {
    usage: printsResult ? 'turn' : 'none',
    cost: printsResult,
    steps: false,
    runningTools: false,
    remedy: invocation.headless
      ? 'add --steer, or give claude --output-format stream-json --verbose'
      : 'give claude -p and a prompt, and add --steer',
  };
}
