import { PassThrough, type Readable, type Writable } from 'node:stream';
import split2 from 'split2';
import { asObject, asObjects, asString, type JsonObject, parseObject } from '../../../protocol/json.js';

const METHOD_NOT_FOUND = -32601;

export interface AcpTurn {
  cwd: string;
  prompt: string;
  /** The session to load, if there is one to go on with. */
  conversation?: string;
}

export interface AcpClient {
  /** To be the agent's. */
  stdin: Readable;
  stdout: Writable;
  /** Why the prompt was never sent. */
  refusal?: string;
}

/** Stands where an editor would, for one prompt. Nobody is there to grant a permission, so each is rejected. */
export function driveAcp({ cwd, prompt, conversation }: AcpTurn): AcpClient {
  const stdin = new PassThrough();
  const stdout = split2();
  const client: AcpClient = { stdin, stdout };
  const send = (message: JsonObject): void => {
    if (stdin.writable) stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  };
  const request = (id: string, method: string, params: JsonObject): void => send({ id, method, params });

  const takeResponse = ({ id, result, error }: JsonObject): void => {
    if (id !== 'prompt' && error !== undefined)
      client.refusal = asString(asObject(error)?.message) ?? 'it refused a session';
    if (id === 'prompt' || error !== undefined) stdin.end();
    else if (id === 'hello') {
      request('session', conversation === undefined ? 'session/new' : 'session/load', {
        cwd,
        mcpServers: [],
        sessionId: conversation,
      });
    } else if (id === 'session') {
      const sessionId = conversation ?? asObject(result)?.sessionId;
      request('prompt', 'session/prompt', { sessionId, prompt: [{ type: 'text', text: prompt }] });
    }
  };
  stdout.on('data', (text: string) => {
    const line = parseObject(text);
    if (line?.id === undefined) return;
    if (line.method === undefined) takeResponse(line);
    else send({ id: line.id, ...answerTo(line) });
  });
  request('hello', 'initialize', { protocolVersion: 1, clientCapabilities: {} });
  return client;
}

function answerTo({ method, params }: JsonObject): JsonObject {
  if (method !== 'session/request_permission')
    return { error: { code: METHOD_NOT_FOUND, message: 'Method not found' } };
  const reject = asObjects(asObject(params)?.options).find(({ kind }) => kind === 'reject_once');
  return {
    result: { outcome: reject ? { outcome: 'selected', optionId: reject.optionId } : { outcome: 'cancelled' } },
  };
}
