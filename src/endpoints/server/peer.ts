import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { endianness } from 'node:os';
import { execa } from 'execa';
import { LOOPBACK } from '../../settings/server/address.js';

/** The two ends of a connection to the server, both on IPv4. */
export interface Connection {
  clientAddress: string;
  clientPort: number;
  serverPort: number;
}

/** Whether the system says that the client's socket belongs to the user who runs the server. It never rejects. */
export type OwnerCheck = (connection: Connection) => Promise<boolean>;

/** The kernel hands out its table in pieces, and may skip a row while other sockets come and go. */
const TABLE_READS = 3;
const LSOF_TIMEOUT_MS = 5000;

/** The system's way to tell who is connected, if it recognises a connection that this process makes to its own port. */
export async function findOwnerCheck(serverPort: number, platform = process.platform): Promise<OwnerCheck | undefined> {
  const uid = process.geteuid?.();
  if (uid === undefined || platform === 'win32') return undefined;
  const ask = platform === 'linux' ? askProc : askLsof;
  const check: OwnerCheck = (connection) => ask(connection, uid);
  const probe = connect(serverPort, LOOPBACK);
  try {
    await once(probe, 'connect');
    return (await check({ clientAddress: LOOPBACK, clientPort: probe.localPort ?? 0, serverPort })) ? check : undefined;
  } finally {
    probe.destroy();
  }
}

/** The owner of the client's socket, in the text of `/proc/net/tcp` or `tcp6`. */
export function userInTable(table: string, { clientAddress, clientPort, serverPort }: Connection): number | undefined {
  const ends = `${tableAddress(clientAddress, clientPort)} ${tableAddress(LOOPBACK, serverPort)}`;
  const ipv4InIpv6 = `0000000000000000${tableWord([0, 0, 255, 255])}`;
  for (const row of table.split('\n')) {
    const [, local = '', remote = '', , , , , uid, , inode] = row.trim().split(/\s+/);
    // A socket that its program has closed has no inode, and is listed as root's.
    if (`${local} ${remote}`.replaceAll(ipv4InIpv6, '') === ends && inode !== '0') return Number(uid);
  }
  return undefined;
}

async function askProc(connection: Connection, uid: number): Promise<boolean> {
  for (let read = 0; read < TABLE_READS; read += 1) {
    for (const file of ['/proc/net/tcp', '/proc/net/tcp6']) {
      const user = userInTable(await readFile(file, 'latin1').catch(() => ''), connection);
      if (user !== undefined) return user === uid;
    }
  }
  return false;
}

/** macOS and the BSDs. */
async function askLsof({ clientAddress, clientPort, serverPort }: Connection, uid: number): Promise<boolean> {
  const args = ['-nP', '-a', '-u', String(uid), `-iTCP:${clientPort}`, '-Fn'];
  const { stdout } = await execa('lsof', args, { reject: false, stdin: 'ignore', timeout: LSOF_TIMEOUT_MS });
  return (stdout ?? '').split('\n').includes(`n${clientAddress}:${clientPort}->${LOOPBACK}:${serverPort}`);
}

function tableAddress(address: string, port: number): string {
  return `${tableWord(address.split('.').map(Number))}:${port.toString(16).padStart(4, '0').toUpperCase()}`;
}

function tableWord(bytes: number[]): string {
  return Buffer.from(endianness() === 'LE' ? bytes.toReversed() : bytes)
    .toString('hex')
    .toUpperCase();
}
