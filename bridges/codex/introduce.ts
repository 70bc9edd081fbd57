import type { Host } from '../../protocol/bridge.js';
import type { Invocation } from './invocation.js';
import { configuredModel, pinnedModel } from './settings.js';

/** Tells aac what the command line and the settings say of a run, and returns the model that it starts on. */
export function introduce(host: Host, invocation: Invocation): string | undefined {
  const pinned_model = pinnedModel(invocation);
  // `exec` prefers this key to a stored login. The login itself is in a credential file, which aac never opens.
  const billing = invocation.mode === 'exec' && host.env.CODEX_API_KEY ? 'key' : undefined;
  host.emit({ type: 'hello', agent: 'codex', pinned_model, billing });
  if (invocation.prompt !== undefined) host.emit({ type: 'goal', text: invocation.prompt });
  return pinned_model ?? configuredModel(invocation, host);
}
