import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Session, SteeringHost } from '../../protocol/bridge.js';
import { observeOnly } from '../kit/pilot.js';
import { loaderOf } from '../kit/plugins/loader.js';
import { steerByPlugin } from '../kit/plugins/plugin-run.js';
import { modeOf, readCommand } from './command.js';
import { LEVERS, observe } from './observe.js';

/** Gives pi an extension on its command line, so that no file of the user's changes. */
export async function steer(host: SteeringHost): Promise<Session | undefined> {
  const line = readCommand(host.command);
  if (modeOf(line) === 'screen') return observeOnly(host, 'pi', 'steering needs --mode json or --print');
  return steerByPlugin(host, {
    title: 'pi',
    levers: LEVERS,
    observe: (emit) => observe({ ...host, emit }),
    launch({ socket }) {
      const file = join(host.scratchFolder(), 'aac.mjs');
      writeFileSync(file, loaderOf(host.builtFile('pi.mjs'), socket));
      return { command: line.rewrite({ add: ['--extension', file] }) };
    },
  });
}
