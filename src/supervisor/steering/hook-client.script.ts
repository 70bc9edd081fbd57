// The program that a harness runs as a hook during a steered run. It only carries the payload to the run's socket.
import { readFileSync, writeSync } from 'node:fs';
import { askSupervisor } from '../../../protocol/hook-socket.js';
import { parseObject } from '../../../protocol/json.js';

// Whatever goes wrong, the harness must see "no opinion".
process.on('uncaughtException', () => process.exit(0));

void askSupervisor(process.argv[2] ?? '', parseObject(readFileSync(0, 'utf8')) ?? {}).then((answer) => {
  if (Object.keys(answer).length > 0) writeSync(1, JSON.stringify(answer));
});
