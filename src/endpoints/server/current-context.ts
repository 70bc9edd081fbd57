import { createContext, type RunContext } from '../../runs/context.js';
import { loadSettings, type SettingsPlace } from '../../settings/load.js';
import type { LedgerPort } from '../../store/ledger-port.js';

/** Reads the settings for each run, so that a changed limit needs no restart, and loads the rest only after a change. */
export function currentContext(place: SettingsPlace, ledger: LedgerPort): () => Promise<RunContext> {
  let latest: { settings: string; context: RunContext } | undefined;
  return async () => {
    const loaded = await loadSettings(place);
    const settings = JSON.stringify([loaded.settings, loaded.withheld]);
    if (latest?.settings !== settings) {
      latest = { settings, context: await createContext(loaded, { cwd: place.cwd, env: place.env, ledger }) };
    }
    return latest.context;
  };
}
