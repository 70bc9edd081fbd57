import type {
  Command,
  Launch,
  LineVerdict,
  ProcessExit,
  Session,
  SteeringHost,
  Visibility,
} from '../../../protocol/bridge.js';
import type { Lever } from '../../../protocol/capabilities.js';
import type { EventOf } from '../../../protocol/events.js';
import { asString, type JsonObject } from '../../../protocol/json.js';
import { keepLooking } from '../../kit/growing-file.js';
import { GO_ON } from '../../kit/helm.js';
import type { Pilot } from '../../kit/pilot.js';
import { type Closing, closingUsage, DocumentReader, readClosing } from '../closing.js';
import { concreteModel, onRung, readCommand, resumeCommand, withPrompt } from '../command.js';
import { failureOf } from '../failure.js';
import { streamVisibility } from '../observe.js';
import type { Setup } from '../settings.js';
import { isStreamLine, StepReader } from '../stream.js';
import { Totals } from '../usage.js';
import type { Conversation } from './conversation.js';
import type { Conversations } from './conversations.js';
import type { Hooks } from './hooks.js';
import type { Overlay } from './overlay.js';
import { PlainText } from './plain-text.js';

/** Linux takes no longer argument than 128 KiB. */
const MAX_PROMPT_BYTES = 120_000;

interface Parts {
  host: SteeringHost;
  pilot: Pilot;
  setup: Setup;
  conversations: Conversations;
  hooks: Hooks;
  overlay: Overlay;
  command: Command;
}

/** Steps come from the transcripts. Stdout adds the closing totals, and stands in if the hooks do not work. */
export class SteeredSession implements Session {
  readonly launch: Launch;
  private readonly totals = new Totals();
  private readonly documents = new DocumentReader((document) => this.close(document));
  private readonly plainText: PlainText | undefined;
  private readonly steps: StepReader;
  private readonly tried = new Set<string>();
  private closing: Closing | undefined;
  private session: string | undefined;
  private goal: string | undefined;
  private stopLooking: (() => void) | undefined;

  constructor(private readonly parts: Parts) {
    this.launch = this.launchOf(parts.command);
    this.plainText = parts.setup.format === 'text' ? new PlainText(parts.host) : undefined;
    this.steps = new StepReader((event) => parts.host.emit({ ...event, conversation: this.session }));
  }

  get levers(): readonly Lever[] {
    return this.parts.pilot.levers;
  }

  get visibility(): Visibility {
    const { pilot, setup } = this.parts;
    if (pilot.has('meter')) return { usage: 'request', steps: true, runningTools: true };
    return streamVisibility(setup.format === 'json' ? 'json' : 'stream-json', "let Gemini CLI run aac's hooks");
  }

  started(): void {
    // Between hooks, this shows a reply's usage and the tools that it has started.
    const { host, conversations } = this.parts;
    const warn = ({ message }: Error): void => host.warn(`Cannot read Gemini CLI's transcript: ${message}`);
    this.stopLooking ??= keepLooking(() => conversations.catchUp(), warn);
  }

  decode(line: JsonObject): LineVerdict {
    if (!isStreamLine(line)) return 'foreign';
    const { host, pilot, hooks, conversations } = this.parts;
    if (line.type === 'init') {
      this.session = asString(line.session_id);
      if (!conversations.main) host.emit({ type: 'conversation', model: concreteModel(asString(line.model)) });
    } else if (line.type === 'message' && line.role === 'user') {
      this.goal ??= asString(line.content);
      conversations.announceGoal(this.goal);
    } else {
      if (line.type === 'message' || line.type === 'tool_use') this.requireHooks();
      if (!pilot.has('meter')) this.steps.read(line);
    }
    if (line.type === 'result') this.close(line);
    if (line.type === 'error' && line.message === `Agent execution blocked: ${hooks.blockReason}`) return 'hidden';
    this.plainText?.print(line);
    return this.plainText ? 'hidden' : 'known';
  }

  decodeText(line: string): boolean {
    return this.plainText === undefined && this.documents.read(line);
  }

  stop(): boolean {
    return this.parts.pilot.stop();
  }

  async exited({ code }: ProcessExit): Promise<{ next: Launch } | ProcessExit | undefined> {
    const { host, conversations } = this.parts;
    const { closing } = this;
    this.closing = undefined;
    await this.parts.pilot.attempt(async () => conversations.catchUp());
    const { main, all } = conversations;
    if (code === 0 && closing) this.requireHooks();
    if (code === 0 && main?.request && closing?.ok)
      host.emit({ type: 'gap', reason: 'The last request left no reply' });

    const isAfterSwitch = main?.helm.find('switch', 'sent') !== undefined && main.models.size > 0;
    const failure = code === 0 ? undefined : failureOf(closing?.error ?? `exit code ${code}`, { code, isAfterSwitch });
    const isModels = main && failure?.type === 'outcome' && failure.cause;
    const next = isModels ? await this.recover(main, failure, isAfterSwitch) : undefined;
    if (failure && !isModels) host.emit(failure);
    if (!next) host.emit({ type: 'end', ok: code === 0 && closing?.ok !== false, error: closing?.error });
    const metered = all.flatMap(({ models }) => [...models]);
    for (const event of closingUsage(closing, this.totals, metered)) host.emit(event);
    if (next) return { next };
    // In plain text, Gemini CLI exits with 1 where the stream exits with the HTTP status.
    const isApiError = closing?.error !== undefined && !closing.errorType?.startsWith('Fatal');
    return this.plainText && isApiError ? { code: 1 } : undefined;
  }

  finish(): void {
    this.stopLooking?.();
    this.parts.pilot.finish();
    this.steps.endStep();
    this.parts.overlay.keepNewFiles();
  }

  resumeCommand(conversation: string, prompt: string): Command {
    return resumeCommand(this.parts.host.command, conversation, prompt);
  }

  private close(result: JsonObject): void {
    this.closing = readClosing(result);
  }

  /** The first request waits for a hook, so a reply without one means that hooks do not run. */
  private requireHooks(): void {
    if (!this.parts.conversations.main) this.parts.pilot.giveUp("did not run aac's hooks");
  }

  /** Gemini CLI has exited on its model's error. It goes on with another, or else with the one before a switch. */
  private async recover(
    main: Conversation,
    outcome: EventOf<'outcome'>,
    isAfterSwitch: boolean,
  ): Promise<Launch | undefined> {
    const { command, conversations, pilot } = this.parts;
    main.abandonModel(outcome);
    if (readCommand(command).isWrapper) return undefined;
    const prompt = (await main.helm.goOn('step')) ?? (isAfterSwitch && !pilot.isStopping ? GO_ON : undefined);
    const rung = prompt && (main.helm.takeRung() ?? [...main.models].at(-1));
    if (!prompt || !rung || this.tried.has(rung)) return undefined;
    this.tried.add(rung);
    const onModel = onRung(command, rung);
    if (main.models.size > 0) return this.launchOf(resumeCommand(onModel, main.id, prompt), 'none');

    main.helm.repeatMessage();
    // Gemini CLI forgets a prompt that got no reply. The goal holds what came on stdin, too.
    if (this.goal === undefined || Buffer.byteLength(this.goal) > MAX_PROMPT_BYTES) return undefined;
    conversations.restart();
    return this.launchOf(withPrompt(readCommand(onModel).rewrite({ drop: ['--session-id'] }), this.goal), 'none');
  }

  private launchOf(command: Command, stdin?: 'none'): Launch {
    const { overlay, setup } = this.parts;
    const stdout = setup.format === 'json' ? 'pass' : 'filter';
    return { command, env: { GEMINI_CLI_HOME: overlay.home }, stdin, stdout };
  }
}
