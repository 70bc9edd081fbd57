// A third-party bridge as its author wrote it against 0.1.0. It must never be edited to follow a change in aac.
import type { Adapter, AgentEvent, Bridge, Decision, Session, SteeringHost } from 'aac-proxy';

type HookReader = Awaited<ReturnType<NonNullable<Bridge['hookReader']>>>;
type HookHost = Parameters<HookReader['answer']>[1];

const visibility = { usage: 'request', steps: true, runningTools: true } as const;

async function steer(host: SteeringHost): Promise<Session> {
  const applied = ({ id }: Decision): void => host.emit({ type: 'receipt', decision: id, status: 'applied' });
  const { socket } = await host.serveHooks(async ({ events, tool }) => {
    for (const event of events as AgentEvent[]) host.emit(event);
    const decision = await host.decide(typeof tool === 'string' ? { point: 'tool', needs: tool } : { point: 'step' });
    const { action, resource, message, veto } = decision;
    if (resource || message || action === 'STOP') applied(decision);
    return { model: resource, message, veto, stop: action === 'STOP' };
  });
  return {
    visibility,
    levers: ['meter', 'switch', 'nudge', 'veto', 'stop'],
    launch: { command: host.command, env: { OLD_SOCKET: socket, OLD_MODEL: host.ladder[0] } },
    decode: () => 'known',
    stop: () => true,
  };
}

const hookReader: HookReader = {
  visibility,
  locate: ({ session }) => ({ session: String(session), cwd: undefined, moment: 'work' }),
  createMemory: () => ({}),
  async answer({ log }, host) {
    for (const event of host.readLog(String(log)).lines) host.emit(event as AgentEvent);
    return { ...(await host.advise({ point: 'step' })), warnings: host.takeWarnings() };
  },
};

export default {
  name: 'old',
  api: { min: 1, max: 1 },
  levers: ['meter', 'switch', 'nudge', 'veto', 'stop'],
  detectCommand: (command) => command.some((word) => word.endsWith('old-agent.mjs')),
  taskCommand: ({ prompt, model = 'small', conversation = 'new', args }) => [...args, model, conversation, prompt],
  steer,
  hookReader: async () => hookReader,
} satisfies Adapter;

// Its author's own tests make hosts by hand, so a host may gain no member that is required.
const ignore = (): undefined => undefined;
const never = (): Promise<never> => new Promise(ignore);

export const steeringHost: SteeringHost = {
  command: [],
  cwd: '.',
  env: {},
  ladder: [],
  mayVeto: false,
  emit: ignore,
  warn: ignore,
  decide: never,
  send: ignore,
  print: ignore,
  endInput: ignore,
  interrupt: ignore,
  readInput: never,
  scratchFolder: () => '.',
  builtFile: (name) => name,
  serveHooks: never,
};

export const hookHost: HookHost = {
  place: { session: 's', cwd: undefined, moment: 'work' },
  memory: {},
  since: 0,
  joinsLate: false,
  emit: ignore,
  warn: ignore,
  readLog: () => ({ lines: [], isFirst: true }),
  advise: async () => ({ stop: 'why', message: 'text' }),
  takeWarnings: ignore,
};
