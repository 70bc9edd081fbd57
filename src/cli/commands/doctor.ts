import { examine } from '../../setup/doctor/examine.js';
import type { Finding } from '../../setup/doctor/finding.js';
import { plainLine } from '../../system/text/plain-text.js';
import { plural } from '../../system/text/units.js';
import { wrapped } from '../../system/text/wrap.js';
import { defineCommand } from '../command.js';
import { TRUST_OPTION } from '../flags.js';
import { JSON_OPTION, print, printJson } from '../output.js';

const MARKS = { ok: 'ok     ', advice: 'advice ', problem: 'PROBLEM' };

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) => parser.options({ ...JSON_OPTION, ...TRUST_OPTION }).epilog('It exits 1 if there is a problem.'),
  async run(flags) {
    const findings = await examine({ cwd: process.cwd(), env: process.env, trust: flags.trust });
    const problems = findings.filter(({ status }) => status === 'problem').length;
    if (flags.json) printJson({ ok: problems === 0, findings });
    else print(`${report(findings)}\n\n${problems === 0 ? 'No problems' : plural(problems, 'problem')}.`);
    return problems === 0 ? 0 : 1;
  },
});

function report(findings: readonly Finding[]): string {
  const width = Math.max(...findings.map(({ check }) => check.length));
  const lines = findings.flatMap(({ check, status, detail, remedy }) => {
    const head = `${MARKS[status]}  ${plainLine(check).padEnd(width)}  `;
    const indent = ' '.repeat(head.length);
    const text = wrapped(indent + plainLine(detail)).slice(head.length);
    return [head + text, ...(remedy ? [`${indent}→ ${plainLine(remedy)}`] : [])];
  });
  return lines.join('\n');
}
