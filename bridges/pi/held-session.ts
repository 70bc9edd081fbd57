import type { AgentEvent } from '../../protocol/events.js';
import { asObject, asObjects, asString, type JsonObject } from '../../protocol/json.js';
import { parseRung } from '../../protocol/rungs.js';
import { type Address, Reporter } from '../kit/plugins/reporter.js';
import { thinkingLevel } from './command.js';
import { PiDecoder } from './decoder.js';
import type { Context, Model, Pi } from './extension-api.js';

/** One session inside pi. Its events come from the session's own entries, so they are those of its log. */
export class HeldSession {
  readonly id: string;
  private readonly reporter: Reporter;
  private readonly decoder = new PiDecoder((event) => this.take(event));
  private readonly own: { model: Model | undefined; level: string };
  private entriesRead: number;
  private rung: string | undefined;
  private isStopped = false;
  /** pi may retry or go on, so a turn's end waits until pi has settled. */
  private end: AgentEvent | undefined;

  constructor(
    private readonly pi: Pi,
    private context: Context,
    address: Address,
  ) {
    const { sessionManager, cwd, model } = context;
    this.id = sessionManager.getSessionId();
    this.entriesRead = sessionManager.getEntries().length;
    this.own = { model, level: pi.getThinkingLevel() };
    this.reporter = new Reporter(address, { session: this.id, cwd }, (text) => {
      if (this.context.hasUI) this.context.ui.notify(text, 'warning');
      else process.stderr.write(`${text}\n`);
    });
    this.decoder.decode({ type: 'session', id: this.id, cwd });
  }

  within(context: Context): this {
    this.context = context;
    return this;
  }

  /** A stop ends only its turn: the user may lift the limit and go on. */
  begin(text: string): Promise<string | undefined> {
    this.isStopped = false;
    this.catchUp();
    this.reporter.events.push({ type: 'goal', conversation: this.id, text });
    return this.ask('start');
  }

  /** Carries out the answer, and gives its text for the model. */
  async ask(point: 'start' | 'step' | 'final'): Promise<string | undefined> {
    this.catchUp();
    const { stop, message } = await this.reporter.ask(point, (rung) => this.use(rung));
    this.isStopped ||= stop !== undefined;
    if (point === 'step') this.abortIfStopped();
    return this.isStopped ? undefined : message;
  }

  async beforeTool({ toolName, input }: JsonObject): Promise<JsonObject | undefined> {
    this.catchUp();
    const names = [asString(toolName) ?? 'unknown'];
    const work = toolName === 'subagent' ? (asObject(input) ?? {}) : {};
    const agents = [work, ...asObjects(work.tasks), ...asObjects(work.chain)].flatMap(
      ({ agent }) => asString(agent) ?? [],
    );
    for (const subagent of agents.length > 0 ? agents : [undefined]) {
      const { refusal, stop } = await this.reporter.send({ question: { point: 'tool' }, use: { names, subagent } });
      this.isStopped ||= stop !== undefined;
      this.abortIfStopped();
      if (refusal) return { block: true, reason: refusal };
    }
    return undefined;
  }

  abortIfStopped(): void {
    if (this.isStopped) this.context.abort();
  }

  async settle(event: JsonObject): Promise<undefined> {
    this.catchUp();
    this.decoder.decode(event);
    if (this.end) this.reporter.events.push(this.end);
    this.end = undefined;
    await this.reporter.send();
  }

  async close(): Promise<undefined> {
    this.catchUp();
    await this.reporter.send({}, 'exit');
  }

  private catchUp(): void {
    const entries = this.context.sessionManager.getEntries();
    for (const entry of entries.slice(this.entriesRead)) this.decoder.decode(entry);
    this.entriesRead = entries.length;
  }

  private take(event: AgentEvent): void {
    if (event.type === 'end') this.end = event;
    // The prompt was sent before pi had stored it, and aac's own abort is no failure.
    else if (event.type !== 'goal' && !(this.isStopped && event.type === 'outcome')) this.reporter.events.push(event);
  }

  /** Puts pi on a rung, or with none back on its own choice. Gives the reason if it cannot. */
  private async use(rung: string | undefined): Promise<string | undefined> {
    if (rung === this.rung) return undefined;
    const { model: name, effort } = parseRung(rung ?? '');
    const models = this.context.modelRegistry.getAvailable();
    const named = (full: string) => models.find(({ provider, id }) => `${provider}/${id}` === full);
    const model = rung
      ? (named(name) ?? named(`${this.own.model?.provider}/${name}`) ?? models.find(({ id }) => id === name))
      : this.own.model;
    if (!model || !(await this.pi.setModel(model)))
      return `pi has no model "${name}" that it can use; see \`pi --list-models\``;
    this.pi.setThinkingLevel(effort ? thinkingLevel(effort) : this.own.level);
    this.rung = rung;
    return undefined;
  }
}
