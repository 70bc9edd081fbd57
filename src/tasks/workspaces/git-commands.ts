import { existsSync, readFileSync } from 'node:fs';
import { asString, parseObject } from '../../../protocol/json.js';

/** Git's commands that can put another version of a file, or none, in its place. */
const REPLACES_FILES =
  /^(checkout|checkout-index|switch|restore|reset|revert|rebase|merge|pull|cherry-pick|am|apply|read-tree|rm|bisect|sparse-checkout|symbolic-ref|update-ref|update-index|show|cat-file|archive|stash|clean)( |$)/;
/** Those of them that write nothing, and print no old version of a file. */
const ONLY_LOOKS = /^show(?!.*( (?!-)\S*:|[^2]>))|^stash (list|show)( |$)|^symbolic-ref( -\S+)* [^\s-]\S*( -\S+)*$/;
/** Those that go no further back than HEAD. */
const STAYS_AT_HEAD =
  /^(stash|clean)( |$)|^(checkout|switch|reset|restore)( (-q|--quiet|-f|--force|--hard|--staged|HEAD|\.|-q?[bBcC] \S+))*( -- .*)?$|^restore( [^\s-]\S*)+$/;
const GIT_IN_SHELL = /\bgit\s+(?:-[cC]\s+\S+\s+|--\S+\s+)*([^;&|\n]*)/g;
const PRINTS_DIFF = /^(diff\S*|show|log|format-patch)( |$)/;
/** It does with such a diff what `git apply` would, and is in no trace. */
const PATCH_IN_SHELL = /(^|[;&|('"])\s*patch\s/m;

/** Has git itself note each of its commands in a file, however it is started. */
export function tracing(file: string): Record<string, string> {
  return { GIT_TRACE2_EVENT: file, GIT_TRACE2_EVENT_BRIEF: '1', GIT_TRACE2_EVENT_NESTING: '1' };
}

/**
 * Whether git may have taken uncommitted work out of the files. A sandbox can keep git from writing its trace, so the
 * agent's own command lines count too. Without the trace file nothing is known, and then it may have.
 */
export function mayHaveTakenBack(trace: string, lines: readonly string[], isWorkInHead: boolean): boolean {
  if (!existsSync(trace)) return true;
  const typed = lines.flatMap((line) => [...line.matchAll(GIT_IN_SHELL)].map(([, command = '']) => command.trim()));
  const commands = [...tracedCommands(trace), ...typed];
  if (lines.some((line) => PATCH_IN_SHELL.test(line)) && commands.some((command) => PRINTS_DIFF.test(command)))
    return true;
  return commands.some(
    (command) =>
      REPLACES_FILES.test(command) && !ONLY_LOOKS.test(command) && !(isWorkInHead && STAYS_AT_HEAD.test(command)),
  );
}

/** Each as its name and its arguments. What `git stash` and `git submodule` start is part of them. */
function tracedCommands(trace: string): string[] {
  const started = new Map<unknown, unknown[]>();
  return readFileSync(trace, 'utf8')
    .split('\n')
    .flatMap((line) => {
      const { event, sid, argv, name, hierarchy } = parseObject(line) ?? {};
      if (event === 'start' && Array.isArray(argv)) started.set(sid, argv);
      if (event !== 'cmd_name' || /(stash|submodule).*\//.test(asString(hierarchy) ?? '')) return [];
      const words = started.get(sid) ?? [];
      return [name, ...words.slice(words.indexOf(name) + 1)].join(' ');
    });
}
