import type { Lever } from './capabilities.js';
import type { Decision } from './decision.js';
import type { AgentEvent, DecisionRequest } from './events.js';
import type { HookReader } from './hooks.js';
import type { Installer } from './install.js';
import type { JsonObject } from './json.js';
import type { LogReader } from './logs.js';
import type { Tuner } from './tuning.js';

export type Command = readonly string[];
export type Environment = Readonly<Record<string, string | undefined>>;

/** All that aac knows of one harness. Only `name` is required: a bridge has the levers that it implements. */
export interface Bridge {
  name: string;
  /** What to run when the user names only the bridge, and to ask for `--version`. */
  executable?: string;
  /** What `steer` can reach on the tested version, for `aac adapters`. */
  levers?: readonly Lever[];
  detectCommand?(command: Command): boolean;
  /** Whether this line can only come from this harness. Asked of each JSON line until some bridge says yes. */
  detectLine?(line: JsonObject): boolean;
  /** Reads a copy of the stream. It serves a spawned agent, a pipe, a socket and a replay. */
  observe?(host: Host): Session;
  /** Attaches to the control channel. `undefined`, after a warning, means that this command can only be observed. */
  steer?(host: SteeringHost): Promise<Session | undefined>;
  /** The headless command that works on a goal. It is run under `steer`. */
  taskCommand?(task: AgentPrompt): Command;
  /** False for a harness whose `taskCommand` cannot go on with a conversation. Each prompt then has the whole goal. */
  resumes?: boolean;
  /** Its small and its large model, for a user who names no ladder. Absent where they depend on the user's provider. */
  models?: { small: string; large: string };
  /** The flags that would allow edits, if the harness denies them to this `taskCommand`. */
  flagsToEdit?(host: EditQuestion): Promise<EditFlags>;
  /** The folders that the harness loads skills from. aac installs into the first one of a scope. */
  skillFolders?(place: { project: string; home: string; env: Environment }): Record<'project' | 'user', string[]>;
  /** The folders or files, which need not exist, in which the harness keeps its logs of past sessions. */
  logFolders?(env: Environment): string[];
  /** Reads those logs. Without it they are `.jsonl` files that `detectLine` and `observe` understand. */
  logReader?(): Promise<LogReader>;
  /** What `aac install` adds to the harness's settings. */
  installer?(): Promise<Installer>;
  /** Reads the payloads of the hooks that were installed. */
  hookReader?(): Promise<HookReader>;
  /** Translates the settings of `aac tune` into the harness's own. */
  tuner?(): Promise<Tuner>;
}

export interface AgentPrompt {
  prompt: string;
  /** A rung, such as `sonnet@high`; see `parseRung`. It is pinned for the whole command. */
  model?: string;
  /** The conversation to go on with. */
  conversation?: string;
  /** The user's own arguments for the harness. */
  args: Command;
}

/** What aac gives to a session. No method throws. */
export interface Host {
  /** The agent's command line, when aac starts it. Without it, the harness's local settings say nothing of the run. */
  readonly command: Command | undefined;
  readonly cwd: string;
  readonly env: Environment;
  /** Whether a `decide` event is answered on the channel that the stream came by. */
  readonly answers?: boolean;
  /** When every tool call of a step has its result, and at `end`, aac makes that step's decision by itself. */
  emit(event: AgentEvent): void;
  /** Tells the user, once for each distinct text. */
  warn(message: string): void;
}

export interface SteeringHost extends Host {
  readonly command: Command;
  /** The rungs, cheapest first. Empty when the user gave none: then the model never changes. */
  readonly ladder: readonly string[];
  /** Whether the settings forbid any tool. If not, only a delegation can be vetoed. */
  readonly mayVeto: boolean;
  /**
   * Asks what to do while the harness is held. Emit the step's usage and tool results first. It answers in time and
   * never rejects. Act on `STOP`, on a `RUN_*_MODEL` with its `resource`, on `message` and on `veto`, then emit a
   * `receipt`: `applied` once the harness has confirmed it, else `refused`. Every other decision means "go on".
   */
  decide(request: DecisionRequest): Promise<Decision>;
  /** Writes one line to the agent's stdin, between the user's lines. Needs `stdin: 'relay'` or `'own'`. */
  send(line: JsonObject): void;
  /** Writes to aac's stdout as if the agent had. Needs `stdout: 'filter'`. */
  print(text: string): void;
  /** Closes the agent's stdin. */
  endInput(): void;
  /** Ends the current process with the session's `stopSignal`, but not the run: `exited` may start the next one. */
  interrupt(): void;
  /**
   * All of the user's stdin, for a session that launches with `stdin: 'own'`. Empty when it is a terminal, or when no
   * first byte comes within `patienceMs`.
   */
  readInput(patienceMs?: number): Promise<Buffer>;
  /** An owner-only folder that is deleted when the run ends. */
  scratchFolder(): string;
  /** A built file of the package, such as a plugin. */
  builtFile(name: string): string;
  /** Opens the run's socket for hooks and plugins. A handler that throws or takes too long answers `{}`. */
  serveHooks(handler: (payload: JsonObject) => Promise<JsonObject>): Promise<HookEndpoint>;
}

export interface HookEndpoint {
  /** Takes one JSON line a request and gives one back; see `askSupervisor`. */
  socket: string;
  /** A program that sends its stdin there and prints the answer. It prints nothing for `{}`, and always exits 0. */
  command: Command;
  /** The same, quoted for a shell. */
  shellCommand: string;
}

/** `hidden` is control traffic: it is understood, and under `stdout: 'filter'` it does not reach the user. */
export type LineVerdict = 'known' | 'foreign' | 'hidden';

export interface Launch {
  command: Command;
  /** Added to the environment. */
  env?: Environment;
  /**
   * `inherit` (default): the agent reads the user's stdin itself. `relay`: the user's lines go through `input`, and
   * their end is passed on unless `inputEnded` keeps it open. `own`: only `send` writes to it. `none`: it is empty.
   */
  stdin?: 'inherit' | 'relay' | 'own' | 'none';
  /**
   * `pass` (default): bytes go out before they are decoded. `filter`: a line goes out after, unless `hidden`.
   * `inherit`: the agent draws on the terminal itself, and aac reads nothing.
   */
  stdout?: 'pass' | 'filter' | 'inherit';
}

/** What a stream shows while the agent works. A limit on something that it does not show is blind. */
export interface Visibility {
  /** When tokens are known: after each request, only when a turn ends, or never. */
  usage: 'request' | 'turn' | 'none';
  /** Whether steps show as they happen. `inferred`: until usage comes, tool calls and questions stand in for them. */
  steps: boolean | 'inferred';
  /** Whether a tool call shows before it has finished. */
  runningTools: boolean;
  /** Whether the stream gives dollars as often as tokens, so that a model needs no known price. */
  cost?: boolean;
  /** Whether the share of a subscription plan that is used can show. */
  quota?: boolean;
  /** What would make the rest visible, such as "add --steer". */
  remedy?: string;
}

export interface ProcessExit {
  /** 128+N after a signal. */
  code: number;
}

/** One run of one harness. A method that throws costs one warning, and the agent goes on. */
export interface Session {
  readonly visibility: Visibility;
  /** The name of another bridge, once the stream turns out to be from a fork whose first lines are the same. */
  readonly bridge?: string;
  /** What this session can really do. It is read again before each decision, so a lever can be given up. */
  readonly levers?: readonly Lever[];
  /** A person or an editor starts the turns, so silence between them is not idleness. */
  readonly interactive?: boolean;
  /** The signal that ends the harness most gracefully. Default: SIGTERM. */
  readonly stopSignal?: 'SIGINT' | 'SIGTERM';
  /** How to start the agent. Default: the user's command as it is. */
  readonly launch?: Launch;
  /** The process has started, so `send` works. */
  started?(): void;
  /** One JSON object from the agent's stdout. */
  decode(line: JsonObject): LineVerdict;
  /** A line of stdout that is not a JSON object. Return true when it is understood, and so not malformed. */
  decodeText?(line: string): boolean;
  /** The start of a line that is too large to parse, under `stdout: 'filter'`. Return true to hide the whole line. */
  hidesOversize?(start: string): boolean;
  /** One JSON object on its way to the agent, under `stdin: 'relay'`. When steering, `hidden` holds it back. */
  input?(line: JsonObject): LineVerdict;
  /** The user's stdin has ended, under `stdin: 'relay'`. Return true to keep the agent's open until `endInput`. */
  inputEnded?(): boolean;
  /**
   * The run must end; from now on every `decide` answers `STOP`. Return true when the control channel will end the
   * agent, which then gets the grace period before any signal.
   */
  stop?(): boolean;
  /** The process has exited and its output is decoded. Start another one in this run, or correct the exit code. */
  exited?(exit: ProcessExit): Promise<{ next: Launch } | ProcessExit | undefined>;
  /** No more lines will come: emit what was held back, and a `gap` if usage is missing. */
  finish?(): void;
  /** The command that goes on with a conversation, with the user's own flags. */
  resumeCommand?(conversation: string, prompt: string): Command | undefined;
}

export interface EditQuestion extends Host {
  command: Command;
  /** The agent will work in a copy of `cwd`, which has another path. */
  isCopy: boolean;
}

/** With plain flags aac spends nothing. With `perhaps`, a rule or a hook may yet allow an edit, and aac only warns. */
export type EditFlags = Command | { perhaps: Command } | undefined;
