import { asString, type JsonObject } from '../../../../protocol/json.js';
import { GO_ON } from '../../helm.js';
import type { ModelChoice, Order, Report, Transport } from '../reports.js';
import type { Client, ModelReference, StoredMessage, UserMessage } from './opencode-api.js';

interface Note {
  text: string;
  /** The message that it follows, once the model has seen it. */
  after?: string;
}

/** The plugin's side of one OpenCode session. */
export class HookedSession {
  /** Resolves when every report so far is answered and acted on. */
  private settled: Promise<unknown> = Promise.resolve();
  private readonly parts: JsonObject[] = [];
  private notes: Note[] = [];
  private prompt: UserMessage | undefined;
  /** The text of the message with which the plugin is changing the model. */
  private switchText: string | undefined;

  constructor(
    private readonly id: string,
    private readonly client: Client,
    private readonly transport: Transport,
  ) {}

  ask(report: Report): Promise<Order> {
    const parts = this.parts.splice(0);
    return this.inOrder(() => this.send(report, parts));
  }

  /** Reports an event. OpenCode goes on meanwhile, but its next request waits for the answer. */
  async follow(report: Report): Promise<void> {
    if (report.report === 'part' && report.part.type !== 'step-finish') {
      this.parts.push(report.part);
      return;
    }
    const parts = this.parts.splice(0);
    await this.inOrder(async () => {
      const { use, text } = await this.send(report, parts);
      if (use) await this.switchTo(use, text ?? GO_ON);
      else if (text) this.notes.push({ text });
    });
  }

  /** Resolves when aac has everything. */
  async flush(): Promise<void> {
    const part = this.parts.pop();
    await (part ? this.ask({ report: 'part', part }) : this.settled);
  }

  async beforePrompt(message: UserMessage, parts: JsonObject[]): Promise<void> {
    if (this.switchText !== undefined && parts[0]?.text === this.switchText) {
      // Given with the prompt, `tools` would replace the session's permissions.
      Object.assign(message, { system: this.prompt?.system, format: this.prompt?.format, tools: this.prompt?.tools });
      return;
    }
    const text = parts.flatMap((part) => (part.synthetic ? [] : (asString(part.text) ?? []))).join('\n');
    const { providerID, modelID, variant } = message.model;
    const order = await this.ask({ report: 'prompt', text, model: `${providerID}/${modelID}`, variant });
    if (order.use) message.model = referenceTo(order.use);
    if (order.text) this.notes.push({ text: order.text });
  }

  /**
   * A stored message would miss the request that is being built, and force one more. So a note is put into each
   * request instead, always at the same place, which keeps the prompt cache.
   */
  async addNotes(messages: StoredMessage[]): Promise<void> {
    await this.settled;
    if (this.notes.length === 0) return;
    const user = messages.findLast(({ info }) => info.role === 'user');
    if (!user) return;
    const last = messages.at(-1)?.info.id;
    for (const [index, note] of [...this.notes.entries()].reverse()) {
      note.after ??= last;
      const place = messages.findIndex(({ info }) => info.id === note.after);
      if (place === -1) continue;
      const id = `${note.after}aac${index}`;
      const part = {
        id: `prt_${id}`,
        messageID: id,
        sessionID: this.id,
        type: 'text',
        synthetic: true,
        text: note.text,
      };
      messages.splice(place + 1, 0, { info: { ...user.info, id }, parts: [part] });
    }
  }

  async beforeRequest(agent: string, model: string, prompt: UserMessage): Promise<void> {
    await this.settled;
    this.prompt = prompt;
    const lostNote = this.notes.some((note) => note.after === undefined);
    if (lostNote) this.notes = [];
    const { stop } = await this.ask({ report: 'request', agent, model, variant: prompt.model.variant, lostNote });
    // OpenCode would retry a request whose hook throws.
    if (stop) await this.client.session.abort({ path: { id: this.id } });
  }

  /** Each step runs on the model of the latest user message, so only a new one changes it. */
  private async switchTo(choice: ModelChoice, text: string): Promise<void> {
    const { variant, ...model } = referenceTo(choice);
    // Without the agent's name the session would fall back to the default agent, and to its permissions.
    const body = {
      noReply: true,
      agent: this.prompt?.agent,
      model,
      variant,
      parts: [{ type: 'text', synthetic: true, text }],
    };
    this.switchText = text;
    const { error } = await this.client.session
      .prompt({ path: { id: this.id }, body })
      .catch((cause: unknown) => ({ error: String(cause) }));
    this.switchText = undefined;
    if (error) await this.send({ report: 'switch_failed', detail: JSON.stringify(error) });
  }

  private send(report: Report, earlierParts: JsonObject[] = []): Promise<Order> {
    return this.transport({ ...report, session: this.id, earlierParts });
  }

  private inOrder<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.settled.then(work);
    this.settled = Promise.allSettled([result]);
    return result;
  }
}

function referenceTo({ model, variant }: ModelChoice): ModelReference {
  const [providerID = '', ...name] = model.split('/');
  return { providerID, modelID: name.join('/'), ...(variant && { variant }) };
}
