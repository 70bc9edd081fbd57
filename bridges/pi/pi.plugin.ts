import { hooksAreOff } from '../../protocol/hooks.js';
import { asObjects, asString, type JsonObject } from '../../protocol/json.js';
import type { Address } from '../kit/plugins/reporter.js';
import type { Pi } from './extension-api.js';
import { HeldSession } from './held-session.js';

/** aac may be installed both for the user and for the project, and only one of the copies may hold a session. */
const HELD = Symbol.for('aac.pi.sessions');
const shared = globalThis as { [HELD]?: Set<string> };
shared[HELD] ??= new Set();
const heldIds = shared[HELD];

/** The extension of a steered run, and the one that `aac install` sets up. */
export default function start(pi: Pi, address: Address): void {
  const isInstalled = typeof address !== 'string';
  if (isInstalled && hooksAreOff(process.env)) return;
  let session: HeldSession | undefined;

  function on(name: string, handle: (held: HeldSession, event: JsonObject) => Promise<JsonObject | undefined>): void {
    pi.on(name, async (event, context) => {
      // An error here would block a tool call.
      try {
        const id = context.sessionManager.getSessionId();
        if (name === 'before_agent_start' && !heldIds.has(id)) {
          heldIds.add(id);
          session = new HeldSession(pi, context, address);
        }
        if (session && name === 'session_shutdown') heldIds.delete(session.id);
        return session && (await handle(session.within(context), event));
      } catch {
        return undefined;
      }
    });
  }

  /** Adds to the entries that other extensions have asked for. */
  const withNote = (event: JsonObject, content: string | undefined): JsonObject | undefined =>
    content
      ? { entries: [...asObjects(event.entries), { type: 'custom_message', ...note(content) }], continue: true }
      : undefined;

  on('before_agent_start', async (held, { prompt }) => {
    const message = await held.begin(asString(prompt) ?? '');
    return message ? { message: note(message) } : undefined;
  });
  on('turn_start', async (held) => void held.abortIfStopped());
  on('turn_end', async (held, event) =>
    asObjects(event.toolResults).length > 0 ? withNote(event, await held.ask('step')) : undefined,
  );
  on('agent_settled', (held, event) => held.settle(event));
  on('session_shutdown', (held) => held.close());
  if (isInstalled) return;
  on('tool_call', (held, event) => held.beforeTool(event));
  on('agent_before_settle', async (held, event) =>
    event.outcome === 'aborted' ? undefined : withNote(event, await held.ask('final')),
  );
}

function note(content: string): JsonObject {
  return { customType: 'aac', content, display: true };
}
