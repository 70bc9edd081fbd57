import { join } from 'node:path';
import type { Session, SteeringHost } from '../../protocol/bridge.js';
import { lookUntil } from '../kit/growing-file.js';
import { observeOnly, Pilot } from '../kit/pilot.js';
import { MODEL, PROVIDER, printsJson, readCommand } from './command.js';
import { LEVERS, observe } from './observe.js';
import { createOverlay, lendProviders } from './overlay.js';
import { type Answer, type Report, SOCKET_VARIABLE } from './reports.js';
import { placesOf } from './settings.js';
import { ClineStream } from './stream.js';
import { SUBMIT, subagentOf } from './tools.js';

const STREAM_LAG_MS = 1000;
/** A busy machine takes longer than Cline's default to load a plugin. */
const LOAD_MS = '60000';

/** Holds each request and each tool call with a plugin. The events still come from the stream. */
export async function steer(host: SteeringHost): Promise<Session | undefined> {
  const line = readCommand(host.command);
  if (!printsJson(line)) return observeOnly(host, 'Cline', 'steering needs --json');
  if (line.has('--zen', '-z')) return observeOnly(host, 'Cline', 'with --zen, the work is done by another process');
  if (line.has('--worktree')) return observeOnly(host, 'Cline', 'its worktree would be made in a temporary folder');
  if (host.ladder.length > 0) host.warn('Cline cannot change its model within a run, so the ladder is not used.');
  const pilot = new Pilot(host, 'Cline', LEVERS);
  let hasReported = false;

  const stream = new ClineStream({
    emit(event) {
      if (event.type === 'conversation') pilot.main ??= event.conversation;
      if (event.type === 'step' || (event.type === 'usage' && !event.scope)) {
        if (!hasReported) pilot.giveUp("did not load aac's plugin", ['nudge', 'veto', 'stop']);
        pilot.helm(event.conversation).replied();
      }
      host.emit(event);
    },
  });

  const places = placesOf(host);
  const [home, copy] = [join(host.scratchFolder(), 'cline'), join(host.scratchFolder(), 'providers.json')];
  const keepLogins = line.has(...MODEL, ...PROVIDER) ? lendProviders(places.providers, copy) : undefined;
  createOverlay(places.home, home, host.builtFile('cline.mjs'));

  async function answer({ agent, conversation, iteration, call }: Report): Promise<Answer> {
    hasReported = true;
    // Without this call the run could never end.
    if (call?.toolName === SUBMIT) return {};
    const isMain = (): boolean => agent === (stream.main?.agent ?? agent);
    await lookUntil(() => !isMain() || stream.hasReached(iteration, call !== undefined), STREAM_LAG_MS);
    const helm = pilot.helm(isMain() ? undefined : conversation);
    if (call) {
      if (isMain()) stream.announce(call);
      const use = { names: [call.toolName], subagent: subagentOf(call.toolName, call.input) };
      return { refusal: (await helm.beforeTool(use)).refusal };
    }
    keepLogins?.();
    await helm.ask(iteration > 1 ? 'step' : 'start');
    const stop = helm.takeStop();
    return stop ? { stop } : { message: helm.takeMessage() };
  }

  const { socket } = await host.serveHooks((report) => answer(report as Report));
  const env = {
    [SOCKET_VARIABLE]: socket,
    CLINE_DIR: home,
    CLINE_DATA_DIR: places.data,
    CLINE_PLUGIN_IMPORT_TIMEOUT_MS: host.env.CLINE_PLUGIN_IMPORT_TIMEOUT_MS ?? LOAD_MS,
    // A hub that is running would do the work, without the plugin.
    CLINE_SESSION_BACKEND_MODE: 'local',
    ...(keepLogins && { CLINE_PROVIDER_SETTINGS_PATH: copy }),
  };
  return {
    ...observe(host, stream),
    launch: { command: line.rewrite({ drop: ['--config'] }), env },
    get levers() {
      return pilot.levers;
    },
    stop: () => pilot.stop() && hasReported,
    finish() {
      pilot.finish();
      stream.finish();
      keepLogins?.();
    },
  };
}
