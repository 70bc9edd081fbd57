import type { Evidence } from '../../store/task-records/records.js';
import { runShell } from '../../system/shell-command.js';
import { plainText } from '../../system/text/plain-text.js';
import { type Bench, runCommand } from './command.js';

const NUMBER = /(?<![\w.])-?(\d{1,3}(,\d{3})+|\d+|(?=\.\d))(\.\d+)?(e[-+]?\d+)?/gi;
const KEPT_OUTPUT = 4000;

/** Runs a command on a clean copy of a commit. Its value is the last number that it prints to stdout. */
export function measure({ site, checks, signal }: Bench, line: string, commit: string): Promise<Evidence> {
  const call = { timeoutMs: checks.timeoutMs, signal };
  return site.inspect(commit, async (place): Promise<Evidence> => {
    const setUp = checks.setup === undefined ? undefined : await runCommand(place, { ...call, line: checks.setup });
    if (setUp && setUp.verdict !== 'PASS') return { verifier: 'setup', ...setUp };
    let printed = '';
    const onOutput = (text: string, stream: string): void => {
      if (stream === 'stdout') printed = (printed + text).slice(-KEPT_OUTPUT);
    };
    const found = await runCommand(place, { ...call, line }, (command, options) =>
      runShell(command, { ...options, onOutput }),
    );
    if (found.verdict !== 'PASS') return { verifier: 'measure', ...found };
    const value = Number(plainText(printed).match(NUMBER)?.at(-1)?.replaceAll(',', ''));
    return Number.isFinite(value)
      ? { verifier: 'measure', ...found, value, detail: `\`${found.command}\` measured ${value}` }
      : { verifier: 'measure', ...found, verdict: 'FAIL', detail: `\`${found.command}\` printed no number` };
  });
}
