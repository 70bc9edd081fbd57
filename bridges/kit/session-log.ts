import { existsSync, realpathSync } from 'node:fs';
import type { AgentEvent, EventOf } from '../../protocol/events.js';
import type { JsonObject } from '../../protocol/json.js';
import { tokenGrowth, toTokens } from '../../protocol/tokens.js';
import { GrowingFile } from './growing-file.js';

/** A resumed session's log may be huge, and only its end can belong to this run. */
const FIRST_READ_BYTES = 4 * 2 ** 20;

type Emit = (event: AgentEvent) => void;

export interface LogDecoder {
  decode(line: JsonObject): unknown;
  finish(): void;
}

/** What the command line says of the run's log. Whatever it does not say is not checked. */
export interface Wanted {
  cwd?: string;
  prompt?: string;
  /** Whether the log may hold earlier work. */
  resumes: boolean;
  showsQuota?: boolean;
}

/** A log that may be the run's. Its events are held back until that is known. */
export class SessionLog<Decoder extends LogDecoder> {
  readonly decoder: Decoder;
  private readonly file: GrowingFile;
  private held: AgentEvent[] | undefined = [];
  private emit: Emit | undefined;
  /** By model, the running totals from before this run. */
  private readonly carried = new Map<string | undefined, EventOf<'usage'>>();

  constructor(
    readonly path: string,
    private readonly since: number,
    open: (emit: Emit) => Decoder,
  ) {
    this.file = new GrowingFile(path);
    this.file.skipToEnd(FIRST_READ_BYTES);
    this.decoder = open((event) => (this.held ? this.held.push(event) : this.pass(event)));
  }

  get isUndecided(): boolean {
    return this.held !== undefined;
  }

  get header(): EventOf<'conversation'> | undefined {
    return this.held?.find((event) => event.type === 'conversation');
  }

  read(): void {
    if (this.held || this.emit) for (const line of this.file.read()) this.decoder.decode(line);
  }

  /** Where the wanted run's work begins, or nothing while that cannot be told yet. */
  startOf({ cwd, prompt, resumes }: Wanted): { index: number; ts: number | undefined } | 'never' | undefined {
    const { held = [], header } = this;
    const isElsewhere = cwd !== undefined && header?.cwd !== undefined && realPath(header.cwd) !== realPath(cwd);
    if (isElsewhere || (!resumes && held.some((event) => this.isEarlier(event)))) return 'never';
    // A harness may put what it read from stdin, or an image's name, on lines around the prompt.
    const asLines = (text: string): string => `\n${text.trim()}\n`;
    const isStart = (event: AgentEvent): boolean =>
      event.type === 'goal'
        ? prompt === undefined || asLines(event.text).includes(asLines(prompt))
        : prompt === undefined && event.type === 'usage' && event.scope === undefined;
    const index = held.findIndex((event) => !this.isEarlier(event) && isStart(event));
    // The run knows a prompt from its command line already.
    return index === -1 ? undefined : { index: index + Number(prompt !== undefined), ts: held[index]?.ts };
  }

  /** Passes on the events from a place on. Of those before it, only what they say of the conversation holds. */
  follow(start: number, emit: Emit): void {
    const { held = [] } = this;
    [this.held, this.emit] = [undefined, emit];
    for (const [index, event] of held.entries()) {
      if (index >= start || event.type === 'conversation' || event.type === 'hello') this.pass(event);
      else if (event.type === 'usage' && event.scope === 'conversation') this.carried.set(event.model, event);
    }
  }

  drop(): void {
    this.held = undefined;
  }

  finish(): void {
    if (this.emit) this.decoder.finish();
  }

  private pass(event: AgentEvent): void {
    if (event.type === 'usage' && event.scope === 'conversation') this.emit?.(this.ofThisRun(event));
    else if (event.type === 'conversation' || !this.isEarlier(event)) this.emit?.(event);
  }

  private ofThisRun(total: EventOf<'usage'>): AgentEvent {
    const earlier = this.carried.get(total.model);
    const cost_usd = total.cost_usd && Math.max(0, total.cost_usd - (earlier?.cost_usd ?? 0));
    return { ...total, ...tokenGrowth(toTokens(earlier), toTokens(total)), cost_usd, scope: 'run' };
  }

  private isEarlier({ ts = this.since }: AgentEvent): boolean {
    return ts < this.since;
  }
}

function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : path;
}
