import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { VERSION } from '../../system/package/paths.js';
import { writeAtomically } from '../../system/write-atomically.js';

/**
 * Replaying every request takes longer than anyone should wait twice. So the result is kept in the data folder, and
 * is used again while all that it rests on is the same.
 */
export function keptAnalysis<Analysis>(home: string, restsOn: unknown, analyse: () => Analysis): Analysis {
  const path = join(home, 'overview.json');
  const key = hash('sha256', JSON.stringify([VERSION, restsOn]));
  try {
    const kept = JSON.parse(readFileSync(path, 'utf8')) as { key: string; analysis: Analysis };
    if (kept.key === key) return kept.analysis;
  } catch {
    // A missing or damaged file only costs time.
  }
  const analysis = analyse();
  try {
    writeAtomically(path, JSON.stringify({ key, analysis }));
  } catch {
    // So does a folder that cannot be written to.
  }
  return analysis;
}
