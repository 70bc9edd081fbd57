import type { Host, Session } from '../../protocol/bridge.js';
import { modeOf, readCommand, resumeCommand } from './command.js';
import { PiDecoder } from './decoder.js';

export const LEVERS = ['meter', 'switch', 'effort', 'nudge', 'veto', 'stop'] as const;
const HIDDEN = { usage: 'none', steps: false, runningTools: false } as const;

export function observe(host: Host): Session {
  const { command } = host;
  const line = readCommand(command ?? []);
  const mode = modeOf(line);
  host.emit({ type: 'hello', agent: 'pi', pinned_model: line.isWrapper ? undefined : line.value('--model') });
  if (command && mode === 'screen') {
    const visibility = { ...HIDDEN, remedy: 'give pi --mode json, or run `aac install pi`' };
    return { visibility, interactive: true, launch: { command, stdout: 'inherit' }, decode: () => 'foreign' };
  }
  const decoder = new PiDecoder((event) => host.emit(event));
  const streams = mode !== 'print';
  return {
    visibility: streams
      ? { usage: 'request', steps: true, runningTools: true }
      : { ...HIDDEN, remedy: 'add --steer, or give pi --mode json' },
    levers: streams ? ['meter'] : [],
    interactive: mode === 'rpc',
    decode: (object) => (streams ? decoder.decode(object) : 'known'),
    decodeText: () => !streams,
    resumeCommand: (conversation, prompt) => resumeCommand(line, conversation, prompt),
  };
}
