import type { Session, SteeringHost } from '../../protocol/bridge.js';
import { observeOnly, Pilot } from '../kit/pilot.js';
import { outputFormat, RPC, readCommand } from './command.js';
import { DroidSession } from './droid-session.js';
import { DroidHooks, writeRunSettings } from './hooks.js';
import { LEVERS, observe } from './observe.js';
import { Relay } from './relay.js';
import { DroidStream } from './stream.js';

/** Holds each tool call with hooks that are given for this run alone. Over JSON-RPC it also chooses the model. */
export async function steer(host: SteeringHost): Promise<Session | undefined> {
  const line = readCommand(host.command);
  const isRpc = outputFormat(line) === RPC;
  if (!isRpc && outputFormat(line) !== 'stream-json') {
    return observeOnly(host, 'Droid', 'steering needs "droid exec -o stream-json", or its JSON-RPC');
  }
  if (!isRpc && host.ladder.length > 0)
    host.warn('Droid changes its model only over JSON-RPC, so the ladder is not used.');
  const pilot = new Pilot(host, 'Droid', isRpc ? LEVERS : LEVERS.filter((lever) => lever !== 'switch'));

  const session = new DroidSession({
    emit(event) {
      host.emit(event);
      pilot.main = session.id;
      if (event.type === 'step') helm.replied();
      if (event.type === 'tool_result') {
        if (event.ok && !hooks.hasRun) pilot.giveUp("does not run aac's hooks", ['nudge', 'veto', 'stop']);
        hooks.afterResult(event.ok === true);
      }
      if (event.type !== 'end') return;
      helm.endTurn();
      if (isRpc && pilot.isStopping) host.endInput();
    },
  });
  const stream = new DroidStream(host, session);
  const relay = isRpc ? new Relay(host, pilot, () => session.isWorking) : undefined;
  const helm = pilot.helm(undefined, relay && { switch: ({ resource }) => relay.switchTo(resource) });
  const hooks = new DroidHooks(pilot, session, () => stream.look());
  const { shellCommand } = await host.serveHooks((payload) => hooks.answer(payload));
  const command = line.rewrite({ drop: ['--settings'], add: ['--settings', writeRunSettings(host, shellCommand)] });
  const observer = observe(host, session, stream);

  return {
    ...observer,
    launch: relay ? { command, stdin: 'relay', stdout: 'filter' } : { command },
    get levers() {
      return pilot.levers;
    },
    decode: (each) => (relay?.isOurs(each) ? 'hidden' : observer.decode(each)),
    input: (each) => relay?.fromClient(each) ?? 'known',
    inputEnded: () => relay?.inputEnded() ?? false,
    stop: () => pilot.stop() && session.isWorking,
    finish() {
      relay?.close();
      pilot.finish();
      observer.finish?.();
    },
  };
}
