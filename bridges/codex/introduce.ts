import type { Host } from '../../protocol/bridge.js';
import { asString } from '../../protocol/json.js';
import type { Invocation } from './invocation.js';
import { pinnedModel, settingsOf } from './settings.js';
import { readTier } from './usage.js';

/** Tells aac what the command line and the settings say of a run, and returns the model that it starts on. */
export function introduce(host: Host, invocation: Invocation): string | undefined {
  const pinned_model = pinnedModel(invocation);
  // `exec` prefers this key to a stored login. The login itself is in a credential file, which aac never opens.
  const billing = invocation.mode === 'exec' && host.env.CODEX_API_KEY ? 'key' : undefined;
  const settings = settingsOf(invocation, host);
  const provider = invocation.has('--oss') ? 'oss' : asString(settings.model_provider);
  // The stream of `exec` does not show the tier.
  const tier = invocation.mode === 'exec' ? readTier(settings.service_tier) : undefined;
  host.emit({ type: 'hello', agent: 'codex', pinned_model, billing, provider, tier });
  if (invocation.prompt !== undefined) host.emit({ type: 'goal', text: invocation.prompt });
  return pinned_model ?? asString(settings.model);
}
