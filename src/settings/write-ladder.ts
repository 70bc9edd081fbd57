import { statSync } from 'node:fs';
import { join } from 'node:path';
import { isMap, isSeq, parseDocument } from 'yaml';
import { checkoutOf } from '../system/repository.js';
import { INPUT_LIMITS } from '../system/text/input-limits.js';
import { readText } from '../system/text/read-text.js';
import { writeAtomically } from '../system/write-atomically.js';
import { SETTINGS_FILE } from './load.js';
import type { LoadedSettings } from './loaded.js';
import { parseSettings, readSettingsFile } from './settings-file.js';
import { grantTrust, isTrusted } from './trust.js';

/** Sets the ladder, and the agent that it is for, in the project's file. All else in it stays. Gives the file's path. */
export function writeLadder(
  { home, project }: LoadedSettings,
  cwd: string,
  rungs: readonly string[],
  agent?: string,
): string {
  const path = project?.path ?? join(checkoutOf(cwd) ?? cwd, SETTINGS_FILE);
  // A trial takes long, and the user may have edited the file meanwhile.
  const stats = statSync(path, { throwIfNoEntry: false });
  const old = stats ? readText(path, undefined, INPUT_LIMITS.settings) : '';
  const wasTrusted = stats !== undefined && isTrusted(home, parseSettings(old, path));
  const document = parseDocument(old);
  const listed = document.get('models');
  const described = (isSeq(listed) ? listed.items : []).filter(isMap);
  const entries = rungs.map((id) => described.find((entry) => entry.get('id') === id) ?? id);
  document.set('models', document.createNode(entries, { flow: entries.every((entry) => typeof entry === 'string') }));
  // A model that leaves the ladder keeps the price that the user gave it.
  const prices = described.filter((entry) => !entries.includes(entry) && entry.has('price'));
  const setIn = (section: string, key: unknown, value: unknown): void => {
    if (!isMap(document.get(section))) document.set(section, document.createNode({}));
    document.setIn([section, key], value);
  };
  for (const entry of prices) setIn('prices', entry.get('id'), entry.get('price'));
  if (agent !== undefined) setIn('task', 'agent', agent);

  const text = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  parseSettings(text, path);
  writeAtomically(path, old.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text, {
    mode: (stats?.mode ?? 0o644) & 0o777,
  });
  // Only the ladder has changed, at the user's word.
  if (wasTrusted) grantTrust(home, readSettingsFile(path));
  return path;
}
