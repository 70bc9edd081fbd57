import type { EventOf, ToolKind } from '../../protocol/events.js';
import { asObject, asObjects, asString, type JsonObject } from '../../protocol/json.js';
import type { Dialect } from './dialects.js';

const KINDS = new Map<unknown, ToolKind>([
  ['read', 'read'],
  ['search', 'read'],
  ['edit', 'edit'],
  ['delete', 'edit'],
  ['move', 'edit'],
  ['execute', 'shell'],
]);
const DENIAL = /^(The user (rejected permission|has specified a rule)|Tool "[^"]*" was canceled by the user)/;

/** One tool call, put together from its updates. Each update replaces only the fields that it has. */
export class ToolCall {
  announced = false;
  /** The editor refused its permission. */
  refused = false;
  private fields: { [key: string]: unknown } = {};
  private readonly name: string;

  constructor(
    private readonly id: string,
    first: JsonObject,
    dialect: Dialect,
  ) {
    this.name = asString(first.name) ?? guessName(id, first, dialect);
  }

  update(update: JsonObject): void {
    for (const key of ['status', 'kind', 'title', 'locations', 'content', 'rawInput', 'rawOutput']) {
      this.fields[key] = update[key] ?? this.fields[key];
    }
  }

  /** While a call is pending, its raw input may still be arriving. */
  get hasWholeInput(): boolean {
    const { status, rawInput } = this.fields;
    return this.isFinished || status === 'in_progress' || rawInput === undefined;
  }

  get isFinished(): boolean {
    return this.fields.status === 'completed' || this.fields.status === 'failed';
  }

  call(): EventOf<'tool'> {
    const { rawInput, locations } = this.fields;
    const raw = asObject(rawInput);
    const kind = raw?.subagent_type ? 'delegate' : (KINDS.get(this.fields.kind) ?? 'other');
    const paths = asObjects(locations).flatMap((location) => asString(location.path) ?? []);
    return {
      type: 'tool',
      id: this.id,
      name: this.name,
      kind,
      input: kind === 'shell' ? this.command(raw) : (rawInput ?? this.shownInput()),
      paths: (kind === 'read' || kind === 'edit') && paths.length > 0 ? paths : undefined,
    };
  }

  result(): EventOf<'tool_result'> {
    const { status, kind, content, rawOutput } = this.fields;
    const raw = asObject(rawOutput);
    const exit = asObject(raw?.metadata)?.exit ?? raw?.exit_code;
    const exitCode = Number.isSafeInteger(exit) ? Number(exit) : undefined;
    const text = textOf(asObjects(content).map((item) => item.content));
    // A command that fails is `completed` too, so without its exit code nothing is known.
    const okWithoutExitCode = kind === 'execute' ? undefined : true;
    return {
      type: 'tool_result',
      id: this.id,
      ok: status === 'completed' && (exitCode === undefined ? okWithoutExitCode : exitCode === 0),
      output: text || (rawOutput ?? content),
      exit_code: exitCode,
      denied: (status === 'failed' && (this.refused || DENIAL.test(text))) || undefined,
    };
  }

  /** A model words the description anew each time, which would hide that it repeats a command. */
  private command(raw: JsonObject | undefined): unknown {
    if (!raw) return this.fields.rawInput ?? { command: this.fields.title };
    const { description: _, ...input } = raw;
    return input;
  }

  /** What the editor shows stands in for a raw input that the agent does not send. */
  private shownInput(): JsonObject {
    const { title, locations, content } = this.fields;
    return { title, locations, diffs: asObjects(content).filter((item) => item.type === 'diff') };
  }
}

/** The text of a list of content blocks. */
export function textOf(blocks: unknown): string {
  return asObjects(blocks)
    .flatMap((block) => asString(block.text) ?? [])
    .join('\n');
}

function guessName(id: string, first: JsonObject, dialect: Dialect): string {
  const separator = dialect.namesToolInId ? id.indexOf('__') : -1;
  if (separator > 0) return id.slice(0, separator);
  const title = asString(first.title) ?? '';
  return /^[\w-]{1,64}$/.test(title) ? title : (asString(first.kind) ?? 'other');
}
