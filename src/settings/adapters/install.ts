import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../../system/setup-error.js';
import type { Adapter } from './adapter.js';
import { checkBridge } from './conformance.js';
import { fetchSource } from './fetch-source.js';
import { adaptersFolder, ENTRY_FILE, installedNames, SOURCE_FILE } from './folder.js';
import { importAdapter, loadFailure } from './load.js';

export interface AdapterPlace {
  home: string;
  cwd: string;
  /** The names of the bridges that ship with aac. */
  reserved: readonly string[];
}

export interface Installation {
  name: string;
  source: string;
  replaced: boolean;
  warnings: string[];
}

/** It is tried in a folder of its own, so one that fails leaves what was installed as it was. */
export async function installAdapter(given: string, { home, cwd, reserved }: AdapterPlace): Promise<Installation> {
  mkdirSync(adaptersFolder(home), { recursive: true, mode: 0o700 });
  const staging = mkdtempSync(join(adaptersFolder(home), '.new-'));
  const refusal = (why: string): SetupError => new SetupError(`${given} was not installed: ${why}`);
  try {
    const { specifier, source } = await fetchSource(given, cwd, staging);
    writeFileSync(join(staging, ENTRY_FILE), `export { default } from ${JSON.stringify(specifier)};\n`);
    writeFileSync(join(staging, SOURCE_FILE), source);
    const candidate = await importAdapter(staging).catch((error) => {
      throw refusal(loadFailure(error));
    });
    const findings = checkBridge(candidate);
    const errors = findings.filter(({ severity }) => severity === 'error');
    if (errors.length > 0) throw refusal(errors.map(({ message }) => message).join('; '));
    const { name } = candidate as Adapter;
    if (reserved.includes(name)) throw refusal(`"${name}" is the name of a bridge that ships with aac`);

    const replaced = installedNames(home).includes(name);
    if (replaced) removeAdapter(home, name);
    renameSync(staging, join(adaptersFolder(home), name));
    return { name, source, replaced, warnings: findings.map(({ message }) => message) };
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

/** A linked file or folder stays where it is. */
export function removeAdapter(home: string, name: string): void {
  if (!installedNames(home).includes(name)) {
    throw new SetupError(`no adapter "${name}" is installed; \`aac adapter list\` shows those that are`);
  }
  rmSync(join(adaptersFolder(home), name), { recursive: true });
}
