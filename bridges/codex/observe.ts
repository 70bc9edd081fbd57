import type { Command, Host, Launch, LineVerdict, Session, Visibility } from '../../protocol/bridge.js';
import type { JsonObject } from '../../protocol/json.js';
import { followOwnLog } from '../kit/own-log.js';
import { AppStream } from './app-stream.js';
import type { Decoder, Emit } from './decoder.js';
import { ExecStream, PER_TURN } from './exec-stream.js';
import { type Format, formatOf } from './formats.js';
import { introduce } from './introduce.js';
import { type Invocation, parseInvocation } from './invocation.js';
import { ownLog } from './own-log.js';
import { Rollout } from './rollout.js';

const HIDDEN: Visibility = { usage: 'none', steps: false, runningTools: false };

export function observe(host: Host): Session {
  const { command } = host;
  if (!command) return new Observer(host, undefined);
  const invocation = parseInvocation(command);
  // A wrapper script or `cat` may have any arguments: only its output tells what it is.
  if (invocation.isWrapper) return new Observer(host, invocation.mode === 'other' ? undefined : invocation);
  if (invocation.mode === 'other') {
    const visibility = { ...HIDDEN, remedy: 'run `codex exec` or `codex app-server`' };
    return { visibility, interactive: true, launch: { command, stdout: 'inherit' }, decode: () => 'foreign' };
  }
  if (invocation.mode === 'exec' && !invocation.json) {
    introduce(host, invocation);
    const visibility = { ...HIDDEN, remedy: 'add --steer, or give Codex --json' };
    return {
      ...(invocation.has('--ephemeral') ? { visibility } : followOwnLog(host, ownLog(invocation, host))),
      stopSignal: 'SIGINT',
      decode: () => 'foreign',
      resumeCommand: (thread, prompt) => invocation.resume(thread, prompt),
    };
  }
  return new Observer(host, invocation);
}

/** Reads whichever of Codex's formats the stream turns out to be. */
class Observer implements Session {
  readonly stopSignal = 'SIGINT';
  readonly launch: Launch | undefined;
  private readonly emit: Emit;
  private readonly model: string | undefined;
  private decoder: Decoder | undefined;

  constructor(
    host: Host,
    private readonly invocation: Invocation | undefined,
  ) {
    this.emit = (event) => host.emit(event);
    this.model = invocation && introduce(host, invocation);
    if (host.command && invocation?.mode === 'app-server') {
      this.launch = { command: host.command, stdin: 'relay' };
      this.decoder = this.open('app-server');
    }
  }

  get visibility(): Visibility {
    return this.decoder?.visibility ?? PER_TURN;
  }

  get interactive(): boolean {
    return this.decoder instanceof AppStream;
  }

  decode(line: JsonObject): LineVerdict {
    this.decoder ??= this.open(formatOf(line));
    return this.decoder?.decode(line) ?? (line.type === 'error' ? 'known' : 'foreign');
  }

  input(line: JsonObject): LineVerdict {
    if (typeof line.method === 'string') this.decoder ??= this.open('app-server');
    return this.decoder instanceof AppStream ? this.decoder.input(line) : 'foreign';
  }

  finish(): void {
    this.decoder?.finish();
  }

  resumeCommand(conversation: string, prompt: string): Command {
    const invocation = this.invocation ?? parseInvocation(['codex', 'exec', '--json']);
    return invocation.resume(conversation, prompt);
  }

  private open(format: Format | undefined): Decoder | undefined {
    if (format === 'exec') return new ExecStream(this.emit, this.model);
    if (format === 'rollout') return new Rollout(this.emit, { model: this.model });
    return format && new AppStream(this.emit);
  }
}
