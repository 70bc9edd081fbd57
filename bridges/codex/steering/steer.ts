import type { Session, SteeringHost } from '../../../protocol/bridge.js';
import { parseInvocation } from '../invocation.js';
import { AppSession } from './app-session.js';
import { attach } from './attach.js';
import { ExecSession } from './exec-session.js';

export async function steer(host: SteeringHost): Promise<Session | undefined> {
  const invocation = parseInvocation(host.command);
  if (invocation.mode === 'other') {
    host.warn('Only `codex exec` and `codex app-server` on stdio can be steered, so this command runs untouched.');
    return undefined;
  }
  const isProxy = invocation.mode === 'app-server' && invocation.words.length > 1;
  if (isProxy || invocation.has('--remote', '--cloud')) {
    host.warn("This Codex works in another process, where aac's hooks cannot reach, so aac only observes it.");
    return undefined;
  }
  let session: ExecSession | AppSession | undefined;
  const { socket } = await host.serveHooks(async (hook) => (await session?.answer(hook)) ?? {});
  const attachment = await attach(host, invocation, socket);
  if (!attachment) return undefined;
  session = new (invocation.mode === 'exec' ? ExecSession : AppSession)(host, invocation, attachment);
  await session.prepare();
  return session;
}
