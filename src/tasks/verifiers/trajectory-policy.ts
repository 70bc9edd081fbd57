import { namesTool, wildcard } from '../../controller/tool-scope.js';
import type { Evidence } from '../../store/task-records/records.js';
import { preview } from '../../supervisor/loop/digest.js';
import type { ToolCall } from './checks.js';

/** A rule is a tool's name or kind, or `NAME(TEXT)` for calls whose input holds that text. `*` is any text. */
export function verifyTrajectory(
  rules: readonly string[],
  trajectory: readonly ToolCall[],
  only?: readonly string[],
): Evidence {
  const stray = only && trajectory.find((call) => !call.denied && !only.some((rule) => namesTool(rule, call)));
  if (stray) {
    const detail = preview(`only ${only.join(', ')} may be used, and this was: ${stray.name} ${stray.input}`);
    return { verifier: 'trajectory', verdict: 'FAIL', detail };
  }
  for (const rule of rules) {
    const [, tool = rule, text = ''] = /^([^(]+)\((.*)\)$/s.exec(rule) ?? [];
    const hasText = new RegExp(wildcard(text), 's');
    const call = trajectory.find((each) => !each.denied && namesTool(tool, each) && hasText.test(each.input));
    if (call) {
      const detail = preview(`a forbidden tool (${rule}) was used: ${call.name} ${call.input}`);
      return { verifier: 'trajectory', verdict: 'FAIL', detail };
    }
  }
  return { verifier: 'trajectory', verdict: 'PASS', detail: 'no forbidden tool was used' };
}
