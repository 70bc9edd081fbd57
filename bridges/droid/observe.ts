import type { Host, Session } from '../../protocol/bridge.js';
import { keepLooking } from '../kit/growing-file.js';
import { unreadSession } from '../kit/unread-session.js';
import { MODEL, outputFormat, RPC, readCommand, resumeCommand } from './command.js';
import type { DroidSession } from './droid-session.js';
import { DroidRpc } from './rpc.js';
import { customModels } from './settings.js';
import { DroidStream } from './stream.js';

/** Only its JSON-RPC can `switch`. */
export const LEVERS = ['meter', 'switch', 'nudge', 'veto', 'stop'] as const;
const REMEDY = 'run "droid exec -o stream-json" after `aac proxy --`';
const CUT_OFF = { type: 'gap', reason: 'Droid ended in the middle of a turn, before its total' } as const;

export function observe(host: Host, session: DroidSession, stream = new DroidStream(host, session)): Session {
  const { command } = host;
  const line = readCommand(command ?? []);
  const format = outputFormat(line);
  // A client's requests choose the model, whatever the command says.
  const pinned_model = line.isWrapper || format === RPC ? undefined : line.value(...MODEL);
  host.emit({ type: 'hello', agent: 'droid', pinned_model, aliases: customModels(host) });
  if (command && format === 'text') return unreadSession(command, REMEDY);
  const rpc = new DroidRpc(session);
  const streams = format !== 'json';
  const isLive = streams && command !== undefined;
  let stopLooking: (() => void) | undefined;
  return {
    visibility: {
      usage: isLive ? 'request' : 'turn',
      steps: streams,
      runningTools: streams,
      remedy: isLive ? undefined : REMEDY,
    },
    levers: isLive ? ['meter'] : [],
    interactive: line.has('--input-format'),
    started() {
      const warn = ({ message }: Error): void => host.warn(`aac cannot read Droid's session: ${message}`);
      if (format !== RPC) stopLooking = keepLooking(() => stream.look(), warn);
    },
    decode(each) {
      if (!('jsonrpc' in each)) return stream.decode(each);
      rpc.decode(each);
      return 'known';
    },
    finish() {
      stopLooking?.();
      if (!session.isWorking) return;
      stream.look();
      session.emit(CUT_OFF);
    },
    resumeCommand: (conversation, prompt) => resumeCommand(line, conversation, prompt),
  };
}
