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
  private fields: JsonObject = {};
  private readonly name: string;

  constructor(
    private readonly id: string,
    first: JsonObject,
    dialect: Dialect,
  ) {
    this.name = asString(first.name) ?? guessName(id, first, dialect);
  }

  update(update: JsonObject): void {
    const { status, kind, title, locations, content, rawInput, rawOutput } = this.fields;
    this.fields = {
      status: update.status ?? status,
      kind: update.kind ?? kind,
      title: update.title ?? title,
      locations: update.locations ?? locations,
      content: update.content ?? content,
      rawInput: update.rawInput ?? rawInput,
      rawOutput: update.rawOutput ?? rawOutput,
    };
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
    const paths = kind === 'read' || kind === 'edit' ? stringsIn(locations, 'path') : [];
    return {
      type: 'tool',
      id: this.id,
      name: this.name,
      kind,
      input: rawInput ?? (kind === 'shell' ? { command: this.fields.title } : this.shownInput()),
      paths: paths.length > 0 ? paths : undefined,
    };
  }

  result(): EventOf<'tool_result'> {
    const { status, kind, content, rawOutput } = this.fields;
    const raw = asObject(rawOutput);
    const exit = asObject(raw?.metadata)?.exit ?? raw?.exit_code ?? asObjects(raw?.contents).at(-1)?.exitCode;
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

  /** What the editor shows stands in for a raw input that the agent does not send. */
  private shownInput(): JsonObject {
    const { title, locations, content } = this.fields;
    return { title, locations, diffs: asObjects(content).filter((item) => item.type === 'diff') };
  }
}

/** The text of a list of content blocks. */
export function textOf(blocks: unknown): string {
  return stringsIn(blocks, 'text').join('\n');
}

function stringsIn(objects: unknown, field: string): string[] {
  return asObjects(objects)
    .map((object) => object[field])
    .filter((value) => typeof value === 'string');
}

function guessName(id: string, first: JsonObject, dialect: Dialect): string {
  const separator = dialect.namesToolInId ? id.indexOf('__') : -1;
  if (separator > 0) return id.slice(0, separator);
  const title = asString(first.title) ?? '';
  return /^[\w-]{1,64}$/.test(title) ? title : (asString(first.kind) ?? 'other');
}
