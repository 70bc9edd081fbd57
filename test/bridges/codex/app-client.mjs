// A small client of `codex app-server`. It starts the command in its arguments, asks for one turn for each prompt in
// $PROMPTS (split on |), prints every line that it receives, and exits as the server does.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

const [program, ...args] = process.argv.slice(2);
const prompts = (process.env.PROMPTS ?? 'Fix the failing test.').split('|');
const server = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
let threadId;
let id = 2;

function nextTurn() {
  const text = prompts.shift();
  if (text === undefined) server.stdin.end();
  else send({ id: ++id, method: 'turn/start', params: { threadId, input: [{ type: 'text', text }] } });
}

server.stdin.on('error', () => {});
server.on('close', (code) => {
  process.exitCode = code ?? 1;
});
createInterface({ input: server.stdout }).on('line', (line) => {
  console.log(line);
  const { id, method, params, result, error } = JSON.parse(line);
  if (id === 1) {
    send({ method: 'initialized' });
    send({ id: 2, method: 'thread/start', params: {} });
  } else if (id === 2) {
    threadId = result.thread.id;
    nextTurn();
  } else if (error || (method === 'turn/completed' && params.threadId === threadId)) {
    nextTurn();
  } else if (method === 'item/started' && params.item.command?.includes('sleep 600')) {
    send({ id: 'cancel', method: 'turn/interrupt', params: { threadId, turnId: params.turnId } });
  }
});
send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } });
