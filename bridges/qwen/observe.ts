import type { Host, Session } from '../../protocol/bridge.js';
import { asObjects, parseObject } from '../../protocol/json.js';
import { unreadSession } from '../kit/unread-session.js';
import { MODEL, outputFormat, readCommand, resumeCommand } from './command.js';
import type { QwenStream } from './stream.js';

export const LEVERS = ['meter', 'nudge', 'stop'] as const;

export function observe(host: Host, stream: QwenStream): Session {
  const { command } = host;
  const invocation = readCommand(command ?? []);
  const format = outputFormat(invocation);
  const streams = format === 'stream-json';
  const remedy = streams ? undefined : 'give qwen a prompt and --output-format stream-json';
  host.emit({
    type: 'hello',
    agent: 'qwen',
    pinned_model: invocation.isWrapper ? undefined : invocation.value(...MODEL),
  });
  if (command && format === 'text') return unreadSession(command, remedy);
  return {
    visibility: { usage: streams ? 'request' : 'turn', steps: streams, runningTools: streams, remedy },
    levers: streams ? ['meter'] : [],
    interactive: invocation.value('--input-format') === 'stream-json',
    decode: (line) => stream.decode(line),
    // The JSON format is one array of the same lines.
    decodeText: (text) =>
      !streams &&
      asObjects(parseObject(`{"all":${text}}`)?.all).filter((line) => stream.decode(line) === 'known').length > 0,
    finish: () => stream.finish(),
    resumeCommand: (conversation, prompt) => resumeCommand(invocation, conversation, prompt),
  };
}
