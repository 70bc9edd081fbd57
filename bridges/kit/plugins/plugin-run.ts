import type { HookEndpoint, Launch, Session, SteeringHost } from '../../../protocol/bridge.js';
import type { Lever } from '../../../protocol/capabilities.js';
import type { AgentEvent } from '../../../protocol/events.js';
import { parseRung } from '../../../protocol/rungs.js';
import { blamesModel } from '../failure.js';
import { Pilot } from '../pilot.js';
import type { PluginAnswer, PluginMessage } from './message.js';

export interface PluginHarness {
  title: string;
  levers: readonly Lever[];
  /** The session of a plain run. It takes over if the harness works and the plugin has not reported. */
  observe(emit: (event: AgentEvent) => void): Session;
  /** For a harness whose first model must be on its command line: aac then decides before it starts. */
  opening?: { prompt: string | undefined };
  /** Starts the harness with a plugin that reports to this endpoint. */
  launch(endpoint: HookEndpoint, rung: string | undefined): Launch;
}

/** Steers a harness through a plugin that sends events and questions, and carries out the answers. */
export async function steerByPlugin(host: SteeringHost, harness: PluginHarness): Promise<Session> {
  const pilot = new Pilot(host, harness.title, harness.levers);
  const run = new PluginRun(pilot, harness.opening);
  const held: AgentEvent[] = [];
  let isPlain = false;
  const plain = harness.observe((event) => {
    if (isPlain || event.type === 'hello') return host.emit(event);
    if (run.hasReported || run.knows(event)) return;
    held.push(event);
    if (event.type === 'usage' || event.type === 'tool' || event.type === 'end') goPlain();
  });

  function goPlain(): void {
    isPlain = true;
    pilot.giveUp("did not load aac's plugin");
    for (const event of held.splice(0)) host.emit(event);
  }

  const endpoint = await host.serveHooks(async (payload) => {
    return isPlain ? {} : run.answer(payload as unknown as PluginMessage);
  });
  return {
    ...plain,
    visibility: { usage: 'request', steps: true, runningTools: true, cost: plain.visibility.cost },
    get levers() {
      return pilot.levers;
    },
    launch: harness.launch(endpoint, await run.open()),
    stop: () => pilot.stop() && run.hasReported,
    finish() {
      plain.finish?.();
      if (!run.hasReported && !isPlain) goPlain();
      pilot.finish();
    },
  };
}

class PluginRun {
  hasReported = false;
  /** What the latest request of the main conversation failed for, if it did. */
  private fault: 'model' | 'provider' | undefined;

  constructor(
    private readonly pilot: Pilot,
    private readonly opening: PluginHarness['opening'],
  ) {}

  /** Gives the rung to start on. */
  async open(): Promise<string | undefined> {
    if (!this.opening) return undefined;
    const helm = this.pilot.helm();
    if (this.opening.prompt !== undefined) helm.emit({ type: 'goal', text: this.opening.prompt });
    await helm.ask('start');
    return helm.takeRung();
  }

  knows(event: AgentEvent): boolean {
    return event.type === 'goal' && this.opening?.prompt !== undefined;
  }

  async answer({ session, events, question, use, lacks }: PluginMessage): Promise<PluginAnswer> {
    const { pilot } = this;
    this.hasReported = true;
    pilot.main ??= session;
    for (const event of events) if (!this.knows(event)) this.take(event, session);
    if (question === undefined) return {};
    const helm = pilot.helm(question.conversation ?? session);
    if (use) return { refusal: (await helm.beforeTool(use)).refusal, stop: helm.takeStop() };
    if (lacks !== undefined) {
      pilot.host.warn(lacks);
      helm.abandonModel({ type: 'outcome', ok: false, cause: 'model_unavailable', detail: lacks });
    }
    let message: string | undefined;
    if (question.point !== 'final') {
      if (question.point !== 'start' || !this.opening) await helm.ask(question.point);
      message = helm.takeMessage();
    } else if (this.fault !== 'provider') message = await helm.goOn(this.fault ? 'step' : 'final');
    return { stop: helm.takeStop(), rung: helm.takeRung(), message };
  }

  private take(event: AgentEvent, session: string): void {
    const { conversation = session } = event;
    const helm = this.pilot.helm(conversation);
    const isMain = conversation === session;
    if (event.type === 'usage') {
      // A rung may leave out the provider that a reply names.
      const { model } = parseRung(helm.rung ?? '');
      helm.confirmModel(event.model?.endsWith(`/${model}`) ? model : event.model);
      helm.replied();
      if (isMain) this.fault = undefined;
    }
    if (isMain && (event.type === 'outcome' || event.type === 'quota')) {
      this.fault = blamesModel(event) ? 'model' : 'provider';
    }
    if (event.type === 'outcome' && event.cause) helm.abandonModel(event);
    else this.pilot.host.emit(event);
  }
}
