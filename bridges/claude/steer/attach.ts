import type { Launch, Session, SteeringHost } from '../../../protocol/bridge.js';
import { parseRung } from '../../../protocol/rungs.js';
import { option } from '../../kit/command-line.js';
import { observeOnly } from '../../kit/pilot.js';
import { Invocation } from '../command-line.js';
import { announce } from '../observe.js';
import { configuredModel } from '../settings.js';
import { SteeredSession, TITLE } from './session.js';
import { STATE_EVENTS } from './traffic.js';

const FORMATS = ['text', 'json', 'stream-json'];
const NOT_A_LOCAL_RUN = ['-h', '--help', '-v', '--version', '--bg', '--background', '--cloud', '--environment'];
/** As long as Claude Code itself waits for the first byte of a piped prompt. */
const INPUT_PATIENCE_MS = 3000;

/** Turns a headless command into one that speaks the control protocol. */
export async function attach(host: SteeringHost): Promise<Session | undefined> {
  const invocation = Invocation.of(host.command);
  if (!invocation?.headless)
    return observeOnly(host, TITLE, 'only a headless run can be steered: give it -p and a prompt');
  const obstacle = obstacleIn(invocation);
  if (obstacle) return observeOnly(host, TITLE, obstacle);

  const prompt = invocation.duplex ? undefined : await readPrompt(host, invocation);
  if (prompt?.trim() === '') return observeOnly(host, TITLE, 'there is no prompt');
  const first = firstModel(host, invocation);
  announce(host, invocation, first ?? configuredModel(invocation, host));
  const model = first ?? invocation.value('--model');
  return new SteeredSession(host, { invocation, launch: launchOf(invocation, first), prompt, model });
}

function obstacleIn(invocation: Invocation): string | undefined {
  const { outputFormat, duplex, doubtfulOption } = invocation;
  const [other] = invocation.pick(...NOT_A_LOCAL_RUN);
  if (other) return `${other} starts no run here`;
  if (!(duplex ? ['stream-json'] : FORMATS).includes(outputFormat)) return `its output format is ${outputFormat}`;
  if (!doubtfulOption) return undefined;
  return `aac cannot tell whether the word after ${doubtfulOption} is the prompt: put the prompt first, or after --`;
}

async function readPrompt(host: SteeringHost, invocation: Invocation): Promise<string> {
  const piped = (await host.readInput(INPUT_PATIENCE_MS)).toString('utf8');
  return [invocation.prompt, piped].filter(Boolean).join('\n');
}

/** On the command line, the first rung costs no probe request, and holds even where no later switch works. */
function firstModel({ ladder: [rung] }: SteeringHost, invocation: Invocation): string | undefined {
  if (rung === undefined || invocation.has('--model')) return undefined;
  const { model } = parseRung(rung);
  // Claude Code refuses to start on its own fallback model.
  return invocation.value('--fallback-model')?.split(',').includes(model) ? undefined : model;
}

function launchOf(invocation: Invocation, model: string | undefined): Launch {
  const added = [
    ...(invocation.has('-p', '--print') ? [] : ['-p']),
    ...['--input-format', 'stream-json', '--output-format', 'stream-json'],
    ...(invocation.outputFormat === 'stream-json' ? [] : ['--verbose']),
    ...option('--model', model),
  ];
  return {
    command: invocation.rewrite({ drop: ['--input-format', '--output-format'], add: added, prompt: [] }),
    env: { [STATE_EVENTS]: '1' },
    stdin: invocation.duplex ? 'relay' : 'own',
    stdout: 'filter',
  };
}
