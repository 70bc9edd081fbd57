// Only a status line is told the harness's own figure for a session. The harness may kill it at any moment, so it
// takes no lock: it leaves the figure beside the session's file, and the next hook counts it.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { asAmount } from '../../../protocol/json.js';
import { writeAtomically } from '../../system/write-atomically.js';

export function statedCost(sessionPath: string): number | undefined {
  const file = fileOf(sessionPath);
  return existsSync(file) ? asAmount(Number.parseFloat(readFileSync(file, 'utf8'))) : undefined;
}

export function noteStatedCost(sessionPath: string, usd: number): void {
  // Where no hook has ever run, none would count it or clear it away.
  if (!existsSync(dirname(sessionPath)) || statedCost(sessionPath) === usd) return;
  writeAtomically(fileOf(sessionPath), String(usd), { mode: 0o600 });
}

export function forgetStatedCost(sessionPath: string): void {
  rmSync(fileOf(sessionPath), { force: true });
}

function fileOf(sessionPath: string): string {
  return `${sessionPath}.usd`;
}
