import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { type Figure, median } from '../support/figure.js';

const AAC = fileURLToPath(new URL('../../dist/aac.cjs', import.meta.url));
const AGENT = [fileURLToPath(new URL('stand-ins/acp.mjs', import.meta.url)), '--acp'];

/** An ACP agent is never held. It waits only for its editor, so the relay adds time only where a step asks for permission. */
export default async function measure(): Promise<Figure[]> {
  const home = mkdtempSync(join(tmpdir(), 'aac-bench-'));
  try {
    const direct = await stepTime(AGENT, home);
    const relayed = await stepTime([AAC, 'proxy', '--steer', '--', process.execPath, ...AGENT], home);
    const detail = `${relayed.toFixed(2)} ms through aac, ${direct.toFixed(2)} ms direct, with a stand-in for the agent`;
    return [{ name: 'Steering ACP: added time a step', value: relayed - direct, unit: 'ms', atMost: 5, detail }];
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

async function stepTime(args: string[], home: string): Promise<number> {
  const env = { PATH: process.env.PATH, HOME: home, AAC_HOME: home };
  const child = spawn(process.execPath, args, { cwd: home, env, stdio: ['pipe', 'pipe', 'ignore'] });
  const closed = once(child, 'close');
  const send = (message: object): boolean => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  send({ id: 1, method: 'session/prompt', params: { sessionId: 's', prompt: [{ type: 'text', text: 'Work' }] } });
  for await (const line of createInterface({ input: child.stdout })) {
    const { id, method, result } = JSON.parse(line);
    if (method === 'session/request_permission') send({ id, result: { outcome: { outcome: 'selected' } } });
    if (result) {
      child.stdin.end();
      await closed;
      return median(result.times);
    }
  }
  throw new Error('The agent ended without an answer');
}
