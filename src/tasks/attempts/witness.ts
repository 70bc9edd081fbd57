import { relative } from 'node:path';
import type { EventOf } from '../../../protocol/events.js';
import { asObject, asString } from '../../../protocol/json.js';
import type { LogEvent } from '../../controller/log.js';
import { preview } from '../../supervisor/loop/digest.js';
import type { Entry, RunObserver } from '../../supervisor/loop/observer.js';
import type { Trouble } from '../state.js';
import type { ToolCall } from '../verifiers/checks.js';
import { pathWithin } from '../workspaces/relocate.js';

const KEPT_INPUT = 4000;

/** Notes what an agent did and said, for the verifiers. */
export class Witness implements RunObserver {
  readonly name = 'task';
  readonly trajectory: ToolCall[] = [];
  answer?: string;
  /** The provider's last error, unless the agent got past it. */
  failure?: EventOf<'outcome'>;
  spokeSinceFailure = false;
  /** Why the rung's model could not be set. */
  refusal?: Trouble;
  #announceRefusal: () => void = () => undefined;
  readonly modelRefused = new Promise<void>((resolve) => {
    this.#announceRefusal = resolve;
  });
  readonly #open = new Map<string, ToolCall>();
  readonly #vetoed = new Set<string | undefined>();
  #mainConversation?: string;

  /** Paths are kept as seen from `root`. */
  constructor(private readonly root: string) {}

  logged({ event, source, made }: Pick<Entry, 'event' | 'source' | 'made'>): void {
    if (event.type === 'decide' && made?.decision.veto) this.#vetoed.add(event.needs);
    this.#mainConversation ??= event.conversation;
    const isMain = event.conversation === undefined || event.conversation === this.#mainConversation;
    if (event.type === 'tool') this.#takeCall(event, source?.type === 'tool' ? source.input : undefined);
    else if (event.type === 'tool_result') this.#takeResult(event);
    else if (event.type === 'message' && isMain) {
      this.answer = source?.type === 'message' ? source.text : event.text;
      this.spokeSinceFailure = true;
    } else if (event.type === 'receipt' && event.status === 'refused' && this.trajectory.length === 0) {
      this.refusal = { cause: 'model_unavailable', detail: `the model cannot be set: ${event.detail ?? 'refused'}` };
      this.#announceRefusal();
    } else if (event.type === 'outcome') {
      this.failure = !event.ok && (event.transient || event.cause) ? event : undefined;
      this.spokeSinceFailure = false;
    }
  }

  /** A call that aac has vetoed never ran, so no verifier holds it against the attempt. */
  #takeResult({ id, ok, denied }: Extract<LogEvent, { type: 'tool_result' }>): void {
    const call = this.#open.get(String(id));
    this.#open.delete(String(id));
    if (call === undefined) return;
    if (ok === false && this.#vetoed.has(call.name)) this.trajectory.splice(this.trajectory.lastIndexOf(call), 1);
    else Object.assign(call, { ok, denied });
  }

  #takeCall(event: Extract<LogEvent, { type: 'tool' }>, input: unknown): void {
    const command = asString(asObject(input)?.command ?? asObject(input)?.cmd ?? input);
    const text = (command === undefined ? event.preview : preview(command, KEPT_INPUT)).replaceAll(`${this.root}/`, '');
    const paths = event.paths?.map((path) =>
      pathWithin(this.root, path) === undefined ? path : relative(this.root, path),
    );
    const call = { name: event.name, kind: event.kind, input: text, paths };
    this.trajectory.push(call);
    this.#open.set(String(event.id), call);
    this.failure = undefined;
  }
}
