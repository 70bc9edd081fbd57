import { hash } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryOf } from '../../system/repository.js';

const FOLDER = 'has-experience';

/** An empty file stands for each repository with a reusable result, so that other runs never wait for the store. */
export function mayHaveExperience(home: string, cwd: string): boolean {
  return existsSync(markerOf(home, repositoryOf(cwd).identity));
}

export function hasAnyExperience(home: string): boolean {
  return existsSync(join(home, FOLDER));
}

export function markRepository(home: string, repository: string): void {
  const marker = markerOf(home, repository);
  if (existsSync(marker)) return;
  mkdirSync(join(home, FOLDER), { recursive: true, mode: 0o700 });
  writeFileSync(marker, '', { mode: 0o600 });
}

function markerOf(home: string, repository: string): string {
  return join(home, FOLDER, hash('sha256', repository).slice(0, 32));
}
