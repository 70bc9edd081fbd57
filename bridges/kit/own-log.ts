import { hash } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Host, Session } from '../../protocol/bridge.js';
import type { AgentEvent } from '../../protocol/events.js';
import { keepLooking } from './growing-file.js';
import { type LogDecoder, SessionLog, type Wanted } from './session-log.js';

const PATIENCE_MS = 30_000;
const NOT_FOUND = 'aac found no log of this run, so it is not metered and only --max-time holds; add --steer';

/** Where a harness writes down what a plain command does, and how that command's log is told from any other. */
export interface OwnLog<Decoder extends LogDecoder = LogDecoder> extends Wanted {
  /** The logs written to since a time that may be the run's, or, once `main` is known, its sub-agents'. */
  find(since: number, main: string | undefined): string[];
  /** `main` is the decoder of the run's log, once that is known. */
  open(path: string, emit: (event: AgentEvent) => void, main: Decoder | undefined): Decoder;
}

/** Meters a command whose output shows no usage by following its harness's log. The command is run as it was given. */
export function followOwnLog<Decoder extends LogDecoder>(
  host: Host,
  source: OwnLog<Decoder>,
): Pick<Session, 'visibility' | 'started' | 'exited' | 'decodeText'> {
  const follower = new Follower(host, source);
  let stopLooking: (() => void) | undefined;
  const warn = ({ message }: Error): void => host.warn(`aac cannot read the agent's log: ${message}`);
  return {
    visibility: { usage: 'request', steps: true, runningTools: true, quota: source.showsQuota, remedy: 'add --steer' },
    decodeText: () => true,
    started() {
      stopLooking = keepLooking(() => follower.look(), warn);
    },
    async exited() {
      stopLooking?.();
      follower.finish();
      return undefined;
    },
  };
}

class Follower<Decoder extends LogDecoder> {
  private readonly since = Date.now();
  private readonly logs = new Map<string, SessionLog<Decoder>>();
  private main: SessionLog<Decoder> | undefined;
  private claimFile: string | undefined;
  private readonly conversations = new Set<string | undefined>();
  /** The log that first had each request: a sub-agent's may begin with a copy of its parent's. */
  private readonly requests = new Map<string, SessionLog<Decoder>>();
  /** A total covers sub-agents too, so it waits until all of their logs are read. */
  private readonly totals: AgentEvent[] = [];

  constructor(
    private readonly host: Host,
    private readonly source: OwnLog<Decoder>,
  ) {}

  look(): void {
    const { main, since, source } = this;
    for (const path of new Set([...(main ? [main.path] : []), ...source.find(since, main?.path)])) {
      const log = this.logs.get(path) ?? new SessionLog(path, since, (emit) => source.open(path, emit, main?.decoder));
      this.logs.set(path, log);
      log.read();
      if (log.isUndecided) this.decide(log);
    }
    if (!this.main && Date.now() - since > PATIENCE_MS) this.host.warn(NOT_FOUND);
  }

  finish(): void {
    try {
      if (!this.main) this.look();
      this.look();
      for (const log of this.logs.values()) log.finish();
      for (const total of this.totals) this.host.emit(total);
    } finally {
      if (this.claimFile) rmSync(this.claimFile, { force: true });
    }
  }

  private decide(log: SessionLog<Decoder>): void {
    const follow = (start: number): void => log.follow(start, (event) => this.pass(event, log));
    if (log.header?.parent !== undefined) {
      if (this.conversations.has(log.header.parent)) follow(0);
      else if (this.main) log.drop();
      return;
    }
    const start = this.main ? log.header && 'never' : log.startOf(this.source);
    if (start === undefined) return;
    if (start === 'never' || !this.claim(`${log.path}\n${start.ts}`)) log.drop();
    else {
      this.main = log;
      follow(start.index);
    }
  }

  /** Two runs with one prompt in one folder cannot tell their logs apart, so each takes one that the other has not. */
  private claim(name: string): boolean {
    const file = join(tmpdir(), `aac-log-${hash('sha1', name)}`);
    try {
      writeFileSync(file, '', { flag: 'wx' });
      this.claimFile = file;
      return true;
    } catch (error) {
      return (error as NodeJS.ErrnoException).code !== 'EEXIST';
    }
  }

  private pass(event: AgentEvent, log: SessionLog<Decoder>): void {
    this.conversations.add(event.conversation);
    if (event.type === 'usage' && event.request !== undefined) {
      if ((this.requests.get(event.request) ?? log) !== log) return;
      this.requests.set(event.request, log);
    }
    if (event.type === 'usage' && event.scope !== undefined) this.totals.push(event);
    else this.host.emit(event);
  }
}
