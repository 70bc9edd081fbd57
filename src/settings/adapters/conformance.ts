import * as z from 'zod';
import { agentEventSchema } from '../../../protocol/any-event.js';
import type { Bridge, Command, Host, Session } from '../../../protocol/bridge.js';
import { LEVERS } from '../../../protocol/capabilities.js';
import { isObject, type JsonObject } from '../../../protocol/json.js';
import { messageOf } from '../../system/setup-error.js';
import { whyIncompatible } from './adapter.js';

export interface BridgeFinding {
  /** An `error` keeps a bridge from being installed. A `warning` is a method that threw, which a run survives. */
  severity: 'error' | 'warning';
  message: string;
}

export interface BridgeSamples {
  /** A command line that the bridge must recognise. */
  command?: Command;
  /** A recording of its harness, in order. It must recognise a line, and emit some event. */
  lines?: readonly JsonObject[];
}

const method = z.custom((value) => typeof value === 'function', 'expected a function').optional();
const levers = z.array(z.enum(LEVERS)).optional();
const methods = (...names: string[]): Record<string, typeof method> =>
  Object.fromEntries(names.map((name) => [name, method]));

const bridgeSchema = z.object({
  name: z.string().regex(/^[a-z][a-z0-9-]{0,39}$/, 'expected up to 40 lower-case letters, digits and hyphens'),
  executable: z.string().min(1).optional(),
  levers,
  ...methods('detectCommand', 'detectLine', 'observe', 'steer', 'taskCommand'),
  ...methods('skillFolders', 'logFolders', 'logReader', 'installer', 'hookReader'),
});

const sessionSchema = z.object({
  visibility: z.object({
    usage: z.enum(['request', 'turn', 'none']),
    steps: z.union([z.boolean(), z.literal('inferred')]),
    runningTools: z.boolean(),
  }),
  levers,
  ...methods('decodeText', 'input', 'finish'),
  decode: method.nonoptional('expected a function'),
});

const UNRELATED_COMMANDS: readonly Command[] = [['true'], ['node', 'script.js'], ['sh', '-c', 'make']];
const UNRELATED_LINES: readonly JsonObject[] = [{}, { aac: 1, type: 'end' }, { type: 'result' }, { level: 'info' }];
const ODD_VALUES = [undefined, null, -1, 'text', [], {}];

/** Tries a bridge without starting its harness. An empty list means that it conforms. `steer` is not tried. */
export function checkBridge(candidate: unknown, samples: BridgeSamples = {}): BridgeFinding[] {
  if (!isObject(candidate)) return [{ severity: 'error', message: 'its default export is not an object' }];
  const trial = new Trial();
  const incompatible = whyIncompatible(candidate);
  if (incompatible) trial.fail(incompatible);
  if (trial.matches(bridgeSchema, candidate, 'bridge') && !incompatible) {
    const bridge = candidate as unknown as Bridge;
    tryDetection(trial, bridge, samples);
    tryObserving(trial, bridge, samples);
    const task = trial.call('taskCommand', () => bridge.taskCommand?.({ prompt: 'Fix the test', args: [] }));
    trial.matches(z.array(z.string()).min(1).optional(), task, 'taskCommand()');
  }
  return [...trial.findings.values()];
}

function tryDetection(trial: Trial, bridge: Bridge, { command, lines }: BridgeSamples): void {
  const claimsCommand = (words: Command): unknown => trial.call('detectCommand', () => bridge.detectCommand?.(words));
  const claimsLine = (line: JsonObject): unknown => trial.call('detectLine', () => bridge.detectLine?.(line));
  const foreignCommand = UNRELATED_COMMANDS.find(claimsCommand);
  const foreignLine = UNRELATED_LINES.find(claimsLine);
  if (foreignCommand) trial.fail(`detectCommand claims \`${foreignCommand.join(' ')}\`, which is not its harness`);
  if (foreignLine) trial.fail(`detectLine claims ${JSON.stringify(foreignLine)}, which any program may print`);
  if (command && !claimsCommand(command)) trial.fail('detectCommand does not claim the sample command');
  if (lines && !lines.some(claimsLine)) trial.fail('detectLine claims none of the sample lines');
}

function tryObserving(trial: Trial, bridge: Bridge, { command, lines }: BridgeSamples): void {
  if (bridge.observe === undefined) return;
  const feed = (stream: readonly JsonObject[], emit: Host['emit']): void => {
    const host: Host = { command, cwd: process.cwd(), env: {}, emit, warn: () => undefined };
    const opened = trial.call('observe', () => ({ session: bridge.observe?.(host) as Session }));
    if (opened === undefined || !trial.matches(sessionSchema, opened.session, 'session')) return;
    for (const line of stream) {
      const verdict = trial.call('decode', () => opened.session.decode(line), line);
      trial.matches(z.enum(['known', 'foreign', 'hidden']).optional(), verdict, 'decode()');
    }
    trial.call('finish', () => opened.session.finish?.());
  };
  let events = 0;
  feed(lines ?? [], (event) => {
    events += 1;
    trial.matches(agentEventSchema, event, `${event?.type} event`);
  });
  if (lines && events === 0) trial.fail('the sample lines gave no event');
  // A harness's next version may change any field. A run drops bad events, so only throwing counts here.
  feed([...UNRELATED_LINES, ...(lines ?? []).flatMap(damaged)], () => undefined);
}

function damaged(line: JsonObject): JsonObject[] {
  return Object.keys(line).flatMap((key) => ODD_VALUES.map((value) => ({ ...line, [key]: value })));
}

/** Keeps the first finding on each subject. */
class Trial {
  readonly findings = new Map<string, BridgeFinding>();

  fail(message: string): void {
    this.findings.set(message, { severity: 'error', message });
  }

  matches(schema: z.ZodType, value: unknown, subject: string): boolean {
    const issues = schema.safeParse(value).error?.issues ?? [];
    for (const { path, message } of issues) this.fail(`${[subject, ...path].join('.')}: ${message}`);
    return issues.length === 0;
  }

  call<Result>(name: string, action: () => Result, line?: JsonObject): Result | undefined {
    try {
      return action();
    } catch (error) {
      const message = `${name} throws${line ? ` on ${JSON.stringify(line)}` : ''}: ${messageOf(error)}`;
      if (!this.findings.has(name)) this.findings.set(name, { severity: 'warning', message });
      return undefined;
    }
  }
}
