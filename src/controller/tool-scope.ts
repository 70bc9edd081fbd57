/** The tools that an agent may use, each rule a tool's name or kind. `*` is any text. */
export interface ToolScope {
  /** Absent when every tool that is not forbidden may run. */
  only?: readonly string[];
  never: readonly string[];
}

export interface NamedTool {
  name: string;
  kind?: string;
}

export function namesTool(rule: string, { name, kind = name }: NamedTool): boolean {
  const pattern = new RegExp(`^${wildcard(rule)}$`, 'i');
  return pattern.test(name) || pattern.test(kind);
}

/** A tool of an unknown kind may be one that `only` means, so it is not held back for that. */
export function isOutOfScope(scope: ToolScope | undefined, tool: NamedTool): boolean {
  const { only, never = [] } = scope ?? {};
  const isNamed = (rule: string): boolean => namesTool(rule, tool);
  return never.some(isNamed) || (only !== undefined && tool.kind !== undefined && !only.some(isNamed));
}

export function wildcard(pattern: string): string {
  return pattern.replace(/[\\^$.+?()[\]{}|]/g, '\\$&').replace(/\*+/g, '.*');
}
