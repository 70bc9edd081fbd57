// The bridge that docs/bridges.md walks through, for an imaginary harness. Copy it to begin a real one.
import { join } from 'node:path';
import type { Bridge, Command, Session, SteeringHost } from '../../protocol/bridge.js';
import type { AgentEvent } from '../../protocol/events.js';
import { asCount, asString, type JsonObject } from '../../protocol/json.js';
import { parseRung } from '../../protocol/rungs.js';
import { barePrompt, CommandLine, option } from '../kit/command-line.js';
import { classifyFailure, failureEvent } from '../kit/failure.js';
import { GrowingFile } from '../kit/growing-file.js';
import { observeOnly, Pilot } from '../kit/pilot.js';

const GRAMMAR = { programs: ['acme'], one: '--model --resume --hook --log' };
const LEVERS = ['meter', 'switch', 'nudge', 'veto', 'stop'] as const;
const visibility = { usage: 'request', steps: true, runningTools: true } as const;

export const acme: Bridge = {
  name: 'acme',
  executable: 'acme',
  levers: LEVERS,
  detectCommand: (command) => !new CommandLine(command, GRAMMAR).isWrapper,
  detectLine: (line) => typeof line.acme === 'string',
  observe: (host) => ({
    visibility,
    decode(line) {
      for (const event of eventsOf(line)) host.emit(event);
      return 'acme' in line ? 'known' : 'foreign';
    },
    resumeCommand: (conversation, prompt) => resume(host.command ?? ['acme'], conversation, prompt),
  }),
  steer,
  taskCommand: ({ prompt, model, conversation, args }) => [
    ...['acme', ...args, ...option('--model', model), ...option('--resume', conversation)],
    ...barePrompt(prompt),
  ],
};

function resume(command: Command, conversation: string, prompt: string): Command {
  const rewrite = { drop: ['--resume'], add: ['--resume', conversation], prompt: barePrompt(prompt) };
  return new CommandLine(command, GRAMMAR).rewrite(rewrite);
}

function eventsOf(line: JsonObject): AgentEvent[] {
  const [id, model] = [asString(line.id), asString(line.model)];
  switch (line.acme) {
    case 'start':
      return [{ type: 'conversation', conversation: id, model }];
    case 'reply':
      return [{ type: 'usage', request: id, model, input: asCount(line.input), output: asCount(line.output) }];
    case 'call':
      return [{ type: 'tool', id, name: asString(line.tool) ?? 'unknown', input: line.input }];
    case 'result':
      return [{ type: 'tool_result', id, ok: line.ok === true, output: line.output }];
    case 'done': {
      const error = asString(line.error);
      const failure = error && failureEvent(classifyFailure({ detail: error }));
      return [...(failure ? [failure] : []), { type: 'end', ok: error === undefined, error }];
    }
    default:
      return [];
  }
}

async function steer(host: SteeringHost): Promise<Session | undefined> {
  const line = new CommandLine(host.command, GRAMMAR);
  if (line.has('--hook', '--log')) return observeOnly(host, 'Acme', 'the command has a hook or a log of its own');
  const pilot = new Pilot(host, 'Acme', LEVERS);
  const helm = pilot.helm();
  const path = join(host.scratchFolder(), 'acme.jsonl');
  const log = new GrowingFile(path);
  host.emit({ type: 'hello', agent: 'acme', pinned_model: line.value('--model') });

  // Stdout may lag behind a hook, while the log is complete when the hook runs.
  function catchUp(): void {
    for (const event of log.read().flatMap(eventsOf)) {
      if (event.type === 'usage') {
        helm.confirmModel(event.model);
        helm.replied();
      }
      host.emit(event);
    }
  }

  const { shellCommand } = await host.serveHooks(async (hook) => {
    catchUp();
    if (hook.before === 'call') {
      const use = { names: [asString(hook.tool) ?? 'unknown'], subagent: asString(hook.subagent) };
      return { deny: (await helm.beforeTool(use)).refusal };
    }
    await helm.ask(hook.isFirst ? 'start' : 'step');
    const stop = helm.takeStop();
    const rung = helm.takeRung();
    return stop ? { stop } : { model: rung && parseRung(rung).model, message: helm.takeMessage() };
  });

  return {
    visibility,
    get levers() {
      return pilot.levers;
    },
    launch: { command: line.rewrite({ add: ['--hook', shellCommand, '--log', path] }) },
    decode: () => 'known',
    stop: () => pilot.stop(),
    finish() {
      catchUp();
      pilot.finish();
    },
    resumeCommand: (conversation, prompt) => resume(host.command, conversation, prompt),
  };
}
