import { connect } from 'node:net';
import { HOOK_TIMEOUT_MS } from '../../protocol/hooks.js';
import { type JsonObject, parseObject } from '../../protocol/json.js';

/** Sends one hook payload to a run's socket. Any failure gives `{}`, which means no opinion. */
export function askSupervisor(socket: string, payload: JsonObject, timeoutMs = HOOK_TIMEOUT_MS): Promise<JsonObject> {
  return new Promise((resolve) => {
    let answer = '';
    const connection = connect(socket).setEncoding('utf8');
    const finish = (): void => {
      connection.destroy();
      resolve(parseObject(answer) ?? {});
    };
    connection.setTimeout(timeoutMs, finish).on('error', finish).on('end', finish);
    connection.on('data', (text: string) => {
      answer += text;
      if (answer.endsWith('\n')) finish();
    });
    connection.write(`${JSON.stringify(payload)}\n`);
  });
}
