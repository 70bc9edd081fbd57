import type { Command } from '../../../protocol/bridge.js';
import { hooksAreOff } from '../../../protocol/hooks.js';
import { createHooks } from '../../kit/opencode-family/plugin/hooks.js';
import type { Client, Hooks } from '../../kit/opencode-family/plugin/opencode-api.js';
import { ReportedSession } from './reported-session.js';

const TOAST_MS = 15_000;
/** aac may be installed both for the user and for the project. */
const served = new WeakSet<Client>();

/** The plugin that `aac install` sets up. `hook` is the command that takes its messages. */
export default function start(
  { client, directory }: { client: Client; directory: string },
  hook: Command,
): Partial<Hooks> {
  if (hooksAreOff(process.env) || served.has(client)) return {};
  served.add(client);
  const open = (id: string) => new ReportedSession(id, directory, hook, (text) => tell(client, text));
  /** A sub-agent's ID leads to its parent's session. */
  const sessions = new Map<string, ReportedSession>();

  const hooks = createHooks(client, (payload) => {
    const parent = payload.report === 'session' ? sessions.get(payload.parent ?? '') : undefined;
    const session = sessions.get(payload.session) ?? parent ?? open(payload.session);
    sessions.set(payload.session, session);
    return session.handle(payload).catch(() => ({}));
  });
  return {
    ...hooks,
    async dispose() {
      await hooks.dispose();
      await Promise.allSettled([...new Set(sessions.values())].map((session) => session.close()));
    },
  };
}

/** `opencode run` shows no toasts, and in the terminal interface stderr would spoil the screen. */
function tell(client: Client, message: string): void {
  if (process.argv.includes('run')) process.stderr.write(`${message}\n`);
  else void client.tui.showToast({ body: { message, variant: 'warning', duration: TOAST_MS } }).catch(() => {});
}
