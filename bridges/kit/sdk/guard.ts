import type { EventOf } from '../../../protocol/events.js';
import { asObject, asObjects, asString, isObject } from '../../../protocol/json.js';
import { Recent } from '../recent.js';
import { hostOn, type Link, save } from './link.js';
import { type Reply, Turn } from './turn.js';

/** One model, a list with the cheapest first, or the same as an object whose keys are the models' IDs. */
export type Models<Model> = Model | readonly Model[] | Readonly<Record<string, Model>>;

/** How one SDK's model objects are told apart. */
export interface Sdk<Model> {
  agent: string;
  /** A method that each model has. */
  method: string;
  /** Throws for a model whose replies aac could not count. */
  check?(model: Model): void;
  idOf?(model: Model): unknown;
  providerOf?(model: Model): string | undefined;
}

/** What a request shows of the work so far. */
export interface Question<Tool> {
  /** The user's latest message. */
  goal: string;
  results: Omit<EventOf<'tool_result'>, 'type'>[];
  tools: readonly Tool[] | undefined;
}

/** One request. Unless it throws at once, it must later be reported as `replied` or as `failed`. */
export interface Attempt<Model, Tool> {
  model: Model;
  /** The question's tools, without those that the settings forbid. */
  tools: Tool[] | undefined;
  /** Text to add to this request, as the user's. */
  nudge: string | undefined;
  replied(reply: Reply): Promise<void>;
  failed(error: unknown): Promise<void>;
}

/** Stands between an SDK and its models: it asks aac before each request, and reports what came of it. */
export class Guard<Model extends object> {
  readonly first: Model;
  private readonly models: Map<string, Model>;
  /** A request names no conversation, so its turn is known by the calls that it answers. */
  private readonly turnsByCall = new Recent<{ turn: Turn; isReported: boolean }>();
  private readonly permissions = new Recent<Promise<boolean>>();

  constructor(
    private readonly sdk: Sdk<Model>,
    models: Models<Model>,
    private readonly linking: Promise<Link>,
  ) {
    this.models = byId(models, sdk);
    [this.first] = [...this.models.values()] as [Model];
  }

  async request<Tool, Result>(
    question: Question<Tool>,
    send: (attempt: Attempt<Model, Tool>) => Promise<Result>,
  ): Promise<Result> {
    const link = await this.linking;
    const turn = this.turnOf(question, link);
    const replied = async (reply: Reply): Promise<void> => {
      for (const { id } of question.results) this.turnsByCall.delete(String(id));
      for (const { id } of reply.calls) this.turnsByCall.set(id, { turn, isReported: false });
      turn.replied(reply);
      if (reply.calls.length === 0) await save(link);
    };
    const failed = async (error: unknown): Promise<void> => {
      turn.failed(error);
      await save(link);
    };
    const attempt = async (tried: readonly string[]): Promise<Result> => {
      const tools = await this.permitted(question.tools, turn);
      try {
        return await send({ model: this.modelOf(turn), tools, nudge: turn.helm.takeMessage(), replied, failed });
      } catch (error) {
        if (!turn.failed(error)) throw error;
        await turn.ask();
        if (tried.includes(turn.rung)) throw error;
        return attempt([...tried, turn.rung]);
      }
    };
    try {
      await turn.ask();
      return await attempt([turn.rung]);
    } catch (error) {
      await save(link);
      throw error;
    }
  }

  private modelOf(turn: Turn): Model {
    return this.models.get(turn.rung) ?? this.first;
  }

  /** Finds the turn that the request belongs to, or begins one, and reports what is new in it. */
  private turnOf({ goal, results }: Question<unknown>, link: Link): Turn {
    let turn: Turn | undefined;
    // Some providers use one ID again and again, so only its last result is new.
    for (const [id, result] of new Map(results.map((each) => [String(each.id), each]))) {
      const call = this.turnsByCall.get(id);
      if (call === undefined) continue;
      turn = call.turn;
      if (!call.isReported) turn.helm.emit({ type: 'tool_result', ...result });
      call.isReported = true;
    }
    if (turn) return turn;
    const offer = () => ({ agent: this.sdk.agent, provider: this.sdk.providerOf?.(this.modelOf(fresh)) ?? '' });
    const fresh: Turn = new Turn(hostOn(link, [...this.models.keys()], offer));
    fresh.helm.emit({ type: 'goal', text: goal });
    return fresh;
  }

  /** The SDK runs the tools itself, so a forbidden one is kept from the model. */
  private async permitted<Tool>(tools: readonly Tool[] | undefined, { helm }: Turn): Promise<Tool[] | undefined> {
    const verdicts = await Promise.all(
      (tools ?? []).map((tool) => {
        const name = asString(asObject(tool)?.name);
        if (name === undefined) return true;
        const verdict = this.permissions.get(name) ?? helm.beforeTool({ names: [name] }).then((use) => !use.refusal);
        this.permissions.set(name, verdict);
        return verdict;
      }),
    );
    return tools?.filter((_, index) => verdicts[index]);
  }
}

/** The text of a message's content, which is a string or a list of parts. */
export function textOf(content: unknown): string {
  const isProse = (type: unknown): boolean => String(type).endsWith('text');
  return (
    asString(content) ??
    asObjects(content)
      .map(({ type, text }) => (isProse(type) && asString(text)) || '')
      .join('')
  );
}

function byId<Model>(models: Models<Model>, { method, check, idOf }: Sdk<Model>): Map<string, Model> {
  const isModel = (value: unknown): value is Model => typeof asObject(value)?.[method] === 'function';
  const isNamed = isObject(models) && !isModel(models);
  const given: [string | undefined, unknown][] = isNamed
    ? Object.entries(models)
    : [models].flat().map((model) => [undefined, model]);
  const found = new Map<string, Model>();
  for (const [name, model] of given) {
    if (!isModel(model))
      throw new TypeError(`withAac takes model objects, and was given a value of type ${typeof model}`);
    check?.(model);
    const id = name ?? asString(idOf?.(model));
    if (id === undefined || found.has(id))
      throw new TypeError("withAac needs a different ID for each model: pass them as { 'MODEL-ID': model }");
    found.set(id, model);
  }
  if (found.size === 0) throw new TypeError('withAac needs at least one model');
  return found;
}
