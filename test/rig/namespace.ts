import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { MOCK_URL } from './agents/agent-cli.js';

// It keeps the namespace alive until its stdin ends, and relays the mock's port to the mock's socket.
const RELAY = `
const net = require('node:net');
const [socket, port] = process.argv.slice(1);
if (Object.keys(require('node:os').networkInterfaces()).join() !== 'lo') throw new Error('The network is not isolated.');
net.createServer({ noDelay: true }, (client) => require('node:stream').pipeline(client, net.connect(socket), client, () => {}))
  .listen(Number(port), '127.0.0.1', () => console.log('ready'));
process.stdin.resume().on('end', () => process.exit());`;

export interface Namespace {
  /** Goes before a command. It becomes that command, so a signal to its process reaches the command itself. */
  enter: string[];
  close(): void;
}

/** A network with nothing but loopback, where the mock answers. */
export async function openNamespace(mockSocket: string, path: string): Promise<Namespace> {
  const root = process.getuid?.() === 0;
  const relay = [process.execPath, '-e', RELAY, mockSocket, new URL(MOCK_URL).port];
  const holder = spawn(
    'unshare',
    [...(root ? [] : ['--map-root-user']), '--net', 'sh', '-ec', 'ip link set lo up; exec "$@"', 'sh', ...relay],
    { env: { PATH: path }, stdio: ['pipe', 'pipe', 'inherit'] },
  );
  const [greeting] = await Promise.race([once(holder.stdout, 'data'), once(holder, 'exit')]);
  if (!String(greeting).startsWith('ready')) {
    throw new Error('Cannot make a network namespace. The rig needs Linux with unshare, nsenter and ip.');
  }
  const asUser = root ? [] : ['--user', '--preserve-credentials'];
  return {
    enter: ['nsenter', '--target', String(holder.pid), ...asUser, '--net', '--'],
    close: () => holder.stdin.end(),
  };
}
