import type { Host, Session } from '../../protocol/bridge.js';
import { unreadSession } from '../kit/unread-session.js';
import { MODEL, printsJson, readCommand } from './command.js';
import { chosenModel } from './settings.js';
import type { ClineStream } from './stream.js';

export const LEVERS = ['meter', 'nudge', 'veto', 'stop'] as const;

export function observe(host: Host, stream: ClineStream): Session {
  const line = readCommand(host.command ?? []);
  host.emit({ type: 'hello', agent: 'cline', pinned_model: line.isWrapper ? undefined : line.value(...MODEL) });
  if (host.command && !printsJson(line)) return unreadSession(host.command, 'give cline a prompt and --json');
  stream.model = chosenModel(host);
  return {
    visibility: { usage: 'request', steps: true, runningTools: true, cost: true },
    levers: ['meter'],
    decode: (each) => stream.decode(each),
    finish: () => stream.finish(),
  };
}
