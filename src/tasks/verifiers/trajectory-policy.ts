import type { Evidence } from '../../store/task-records/records.js';
import { preview } from '../../supervisor/loop/digest.js';
import type { ToolCall } from './checks.js';

/** A rule is a tool's name or kind, or `NAME(TEXT)` for calls whose input holds that text. `*` is any text. */
export function verifyTrajectory(rules: readonly string[], trajectory: readonly ToolCall[]): Evidence {
  for (const rule of rules) {
    const [, tool = rule, text = ''] = /^([^(]+)\((.*)\)$/s.exec(rule) ?? [];
    const [isTool, hasText] = [new RegExp(`^${wildcard(tool)}$`, 'i'), new RegExp(wildcard(text), 's')];
    const call = trajectory.find(
      ({ name, kind = name, input, denied }) =>
        !denied && (isTool.test(name) || isTool.test(kind)) && hasText.test(input),
    );
    if (call) {
      const detail = preview(`a forbidden tool (${rule}) was used: ${call.name} ${call.input}`);
      return { verifier: 'trajectory', verdict: 'FAIL', detail };
    }
  }
  return { verifier: 'trajectory', verdict: 'PASS', detail: 'no forbidden tool was used' };
}

function wildcard(pattern: string): string {
  return pattern.replace(/[\\^$.+?()[\]{}|]/g, '\\$&').replace(/\*+/g, '.*');
}
