import { asObject, asString, type JsonObject } from '../../protocol/json.js';
import type { Emit } from './decoder.js';

interface Models {
  /** What the next turn starts on. */
  thread?: string;
  /** What the request in progress runs on. */
  current?: string;
  /** A switch in mid-turn: it holds from the next request to the end of the turn. */
  next?: string;
}

/** The app server's usage names no model, so this follows which one each thread is on. */
export class AppModels {
  private readonly threads = new Map<string, Models>();
  private readonly asked = new Map<unknown, { thread: string; model: string }>();

  constructor(private readonly emit: Emit) {}

  current(thread: string): string | undefined {
    return this.threads.get(thread)?.current;
  }

  request({ id, method, params }: JsonObject): void {
    const fields = asObject(params) ?? {};
    const thread = asString(fields.threadId);
    const model = asString(asObject(asObject(fields.collaborationMode)?.settings)?.model ?? fields.model);
    if (thread === undefined || model === undefined) return;
    if (method === 'turn/settings/update') this.asked.set(id, { thread, model });
    else if (method === 'turn/start' || method === 'thread/settings/update') this.setForThread(thread, model);
  }

  response({ id, result }: JsonObject): void {
    const asked = this.asked.get(id);
    this.asked.delete(id);
    if (asked && asObject(result)?.status === 'applied') this.of(asked.thread).next = asked.model;
  }

  setForThread(thread: string, model: string | undefined): void {
    const models = this.of(thread);
    models.thread = model ?? models.thread;
    if (models.current === undefined) this.use(thread, model);
  }

  startTurn(thread: string): void {
    const models = this.of(thread);
    models.next = undefined;
    this.use(thread, models.thread);
  }

  endRequest(thread: string): void {
    const models = this.of(thread);
    this.use(thread, models.next);
    models.next = undefined;
  }

  use(thread: string, model: string | undefined): void {
    const models = this.of(thread);
    if (model === undefined || model === models.current) return;
    models.current = model;
    this.emit({ type: 'conversation', conversation: thread, model });
  }

  forget(thread: string): void {
    this.threads.delete(thread);
  }

  private of(thread: string): Models {
    const models = this.threads.get(thread) ?? {};
    this.threads.set(thread, models);
    return models;
  }
}
