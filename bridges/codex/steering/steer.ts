import type { Session, SteeringHost } from '../../../protocol/bridge.js';
import { observeOnly } from '../../kit/pilot.js';
import { parseInvocation } from '../invocation.js';
import { AppSession } from './app-session.js';
import { attach } from './attach.js';
import { ExecSession } from './exec-session.js';

export async function steer(host: SteeringHost): Promise<Session | undefined> {
  const invocation = parseInvocation(host.command);
  const isElsewhere = invocation.has('--remote', '--cloud') || (invocation.mode !== 'exec' && invocation.words[1]);
  if (invocation.mode === 'other') return observeOnly(host, 'Codex', 'it steers `exec`, and `app-server` on stdio');
  if (isElsewhere) return observeOnly(host, 'Codex', "it works in another process, where aac's hooks cannot reach");
  let session: ExecSession | AppSession | undefined;
  const { socket } = await host.serveHooks(async (hook) => (await session?.answer(hook)) ?? {});
  const attachment = await attach(host, invocation, socket);
  if (!attachment) return undefined;
  session = new (invocation.mode === 'exec' ? ExecSession : AppSession)(host, invocation, attachment);
  await session.prepare();
  return session;
}
