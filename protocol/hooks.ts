import type { Environment, Host, Visibility } from './bridge.js';
import type { DecisionRequest } from './events.js';
import type { JsonObject } from './json.js';

/**
 * Reads the hooks that `aac install` gave a harness. Each call may run in a new process, so all that it knows of
 * earlier calls is in `memory`.
 */
export interface HookReader<Memory extends object = object> {
  readonly visibility: Visibility;
  /** `undefined` for a payload that aac has no use for. */
  locate(payload: JsonObject): HookPlace | undefined;
  /** The harness's own figure for the session, in what it gives a status line. */
  sessionUsd?(payload: JsonObject): number | undefined;
  /** The memory of a new session. It is stored with `v8.serialize`, so it is plain data, and holds no content. */
  createMemory(): Memory;
  /** Emits what has happened since the last call, and gives the hook's output. `{}` means no opinion. */
  answer(payload: JsonObject, host: HookHost<Memory>): Promise<JsonObject>;
}

export interface HookPlace {
  /** The harness's ID of the whole session, also in a hook of a sub-agent. */
  session: string;
  cwd: string | undefined;
  /** `prompt` begins a turn, and `exit` ends the session. */
  moment: 'prompt' | 'work' | 'exit';
}

export interface HookHost<Memory extends object = object> extends Pick<Host, 'emit' | 'warn'> {
  readonly place: HookPlace;
  readonly memory: Memory;
  /** What the harness gave the hook's process. */
  readonly env?: Environment;
  /** When this run began. A resumed session's earlier work is no part of it. */
  readonly since: number;
  /** Whether this is the run's first hook, and its turn is already under way. */
  readonly joinsLate: boolean;
  /** Whether this is the run's first hook. */
  readonly isNewRun?: boolean;
  /** The `sessionUsd` that the harness last gave a status line. */
  readonly statedUsd?: number;
  /** The lines that a log of the harness has gained since any hook of this run last read it. */
  readLog(path: string): LogNews;
  /**
   * Asks what to do. The bridge must pass the advice on in its output, because it then counts as applied. With
   * `stopOnly`, a message for the model is kept for a later hook.
   */
  advise(request: DecisionRequest, options?: { stopOnly?: boolean }): Promise<Advice>;
  /** What the user has not been told yet. Call it last, and only when the output can show it. */
  takeWarnings(): string | undefined;
}

export interface LogNews {
  lines: JsonObject[];
  /** These are the first lines that the run sees of the log, so they may hold earlier work. */
  isFirst: boolean;
}

export type Advice = {
  /** Why the agent must not go on, and how the user can let it. */
  stop?: string;
  /** Text for the model. */
  message?: string;
};

/** The key of a hook's output whose text is printed on stderr, and not with the rest. */
export const STDERR_KEY = 'aac_stderr';

/** A run under `aac proxy` is counted there, unless the agent has kept the terminal, which the proxy cannot read. */
export function hooksAreOff(env: Environment): boolean {
  return env.AAC_DISABLE === '1' || (Boolean(env.AAC_PARENT_RUN) && env.AAC_UNMETERED !== '1');
}

/** Longer than the supervisor takes to answer, with checkers; a harness's own hook timeout should be longer still. */
export const HOOK_TIMEOUT_MS = 50_000;
