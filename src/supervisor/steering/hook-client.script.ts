// The program that a harness runs as a hook during a steered run. It only carries the payload to the run's socket.
import { HOOK_TIMEOUT_MS } from '../../../protocol/hooks.js';
import { type JsonObject, parseObject } from '../../../protocol/json.js';
import { rawPipes, readUntil, writeAll } from '../../system/raw-io.js';

const [STDIN, STDOUT] = [0, 1];
const deadline = Date.now() + HOOK_TIMEOUT_MS;
// Whatever goes wrong, the harness must see "no opinion".
const leave = (): never => process.exit(0);
process.on('uncaughtException', leave);

ask(process.argv[2] ?? '', parseObject(readUntil(STDIN, 'input', deadline) ?? '') ?? {})
  .then((answer) => Object.keys(answer).length > 0 && writeAll(STDOUT, JSON.stringify(answer), deadline))
  .then(leave, leave);

async function ask(path: string, payload: JsonObject): Promise<JsonObject> {
  const socket = rawPipes()?.connect(path);
  if (socket === undefined) return (await import('../../../bridges/kit/hook-socket.js')).askSupervisor(path, payload);
  writeAll(socket, `${JSON.stringify(payload)}\n`, deadline);
  return parseObject(readUntil(socket, 'line', deadline) ?? '') ?? {};
}
