import { spawn } from 'node:child_process';
import type { Command } from '../../../protocol/bridge.js';
import type { AgentEvent, DecisionRequest } from '../../../protocol/events.js';
import type { HookPlace } from '../../../protocol/hooks.js';
import { parseObject } from '../../../protocol/json.js';
import { askSupervisor } from '../hook-socket.js';
import type { PluginAnswer, PluginMessage, Question } from './message.js';

const HOOK_TIMEOUT_MS = 10_000;
const MAX_RUNGS = 16;

/** Where a plugin finds aac: the socket of a steered run, or the hook command of an install. */
export type Address = string | Command;

/** A plugin's line to aac for one session. Events wait for the next message, so a step costs one call. */
export class Reporter {
  readonly events: AgentEvent[] = [];
  private sent: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly address: Address,
    private readonly place: Omit<HookPlace, 'moment'>,
    /** Shows the user a warning, or why the agent was stopped. */
    private readonly tell: (text: string) => void = () => undefined,
  ) {}

  /** Asks what to do, and again for as long as `use` gives a reason why the harness cannot take the answer's rung. */
  async ask(
    point: DecisionRequest['point'],
    use: (rung: string | undefined) => Promise<string | undefined>,
  ): Promise<PluginAnswer> {
    let answer = await this.send({ question: { point } });
    for (let tries = 0; tries < MAX_RUNGS && !answer.stop; tries += 1) {
      const lacks = await use(answer.rung);
      if (lacks === undefined || answer.rung === undefined) break;
      const next = await this.send({ question: { point: point === 'start' ? point : 'step' }, lacks });
      answer = { ...next, message: next.message ?? answer.message };
    }
    return answer;
  }

  /** It never rejects, and gives `{}` when aac cannot be reached. */
  async send(asked: Question = {}, moment?: HookPlace['moment']): Promise<PluginAnswer> {
    const { address, place, events } = this;
    moment ??= asked.question?.point === 'start' ? 'prompt' : 'work';
    const message: PluginMessage = { ...place, moment, events: events.splice(0), ...asked };
    const answered: Promise<PluginAnswer> = this.sent.then(() =>
      typeof address === 'string' ? askSupervisor(address, { ...message }) : callHook(address, message),
    );
    this.sent = answered;
    const answer = await answered;
    // A steered run speaks for itself.
    if (typeof address !== 'string') for (const text of [answer.warnings, answer.stop]) if (text) this.tell(text);
    return answer;
  }
}

function callHook([file = '', ...args]: Command, message: PluginMessage): Promise<PluginAnswer> {
  const answered = new Promise<PluginAnswer>((resolve, reject) => {
    const child = spawn(file, args, { stdio: ['pipe', 'pipe', 'ignore'], timeout: HOOK_TIMEOUT_MS, windowsHide: true });
    let output = '';
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      output += text;
    });
    child.on('error', reject).on('close', () => resolve(parseObject(output) ?? {}));
    child.stdin.on('error', reject).end(JSON.stringify(message));
  });
  return answered.catch(() => ({}));
}
