import type { Environment, Visibility } from '../../../protocol/bridge.js';
import type { HookPlace } from '../../../protocol/hooks.js';
import type { Policy } from '../../controller/policy.js';
import { rulePolicy } from '../../controller/rules/rule-policy.js';
import type { RunContext } from '../../runs/context.js';
import { openRun } from '../../runs/open-run.js';
import { currentLifts, withoutLifted } from '../../settings/lifts.js';
import { catalogIn } from '../../settings/pricing/prices.js';
import type { LedgerPort } from '../../store/ledger-port.js';
import type { LedgerWrite } from '../../store/ledger-writer.js';
import type { Run } from '../../supervisor/loop/run.js';
import { messageOf } from '../../system/setup-error.js';
import type { HookServices } from './answer-hook.js';
import { type HookSettings, settingsStamp } from './hook-settings.js';
import type { HookSession } from './session-file.js';

const MAX_UNSENT_BATCHES = 200;
/** A module's policy has a thread, which a server must not start again for each hook. */
const policies = new Map<string, Promise<Policy>>();

interface Arrival {
  env: Environment;
  place: Pick<HookPlace, 'session' | 'moment'>;
  visibility: Visibility;
}

/** Takes up the session's run, or opens one, under the settings and lifts that hold now. */
export async function resumeRun(services: HookServices, session: HookSession, arrival: Arrival): Promise<Run> {
  const { env, place, visibility } = arrival;
  const isPrompt = place.moment === 'prompt';
  // `aac stop` ends a run, but not the session.
  if (isPrompt && session.run?.progress.state.stop?.reason === 'user') session.run = undefined;
  const earlier = session.run;
  const context = await contextOf(services, session, env);

  const prepare = (run: Run): void => {
    run.watch({
      name: 'hook',
      warned: (text) => void session.warnings.push(text),
      logged({ event: { type, conversation = place.session } }) {
        if (conversation === place.session && (type === 'goal' || type === 'end')) session.inTurn = type === 'goal';
      },
    });
    const { stop, config } = run.state;
    if (!earlier || (!(stop && isPrompt) && JSON.stringify(config) === JSON.stringify(context.config))) return;
    // A harness that was halted sends no end of its turn. The limits are then judged anew.
    if (stop && isPrompt) run.report({ type: 'end' });
    run.start();
  };
  const run = await openRun(context, { source: 'hook', id: earlier?.id, progress: earlier?.progress, prepare });
  if (!earlier) {
    run.record({
      type: 'session',
      bridge: session.harness,
      levers: ['meter', 'nudge', 'stop'],
      visibility,
      interactive: true,
    });
    run.report({ type: 'conversation', conversation: place.session, cwd: session.cwd });
  }
  session.run = { id: run.id, progress: run.progress };
  return run;
}

/** A stopped run shows as such, and is open again once its limit is lifted. */
export async function leaveRun(session: HookSession, run: Run, isOver: boolean): Promise<void> {
  if (isOver || run.state.stop) await run.finish({ exitCode: null, interrupted: session.inTurn });
  else await run.pause();
  if (isOver) session.run = undefined;
}

/** Writes what the session's hooks have added. */
export async function storeRun(ledger: LedgerPort, session: HookSession, run: Run): Promise<void> {
  const failure = await sendBatches(ledger, session.unsent);
  const warning = `${failure}; the agent goes on and this run's limits hold, but it may not be recorded`;
  if (failure === undefined || run.progress.warnings.includes(warning)) return;
  run.progress.warnings.push(warning);
  session.warnings.push(warning);
}

/** What the store does not take stays for the next hook. Gives the error, unless the store is only busy. */
export async function sendBatches(ledger: LedgerPort, unsent: LedgerWrite[]): Promise<string | undefined> {
  for (let batch = unsent[0]; batch; batch = unsent[0]) {
    const reply = await ledger('write', batch);
    if ('error' in reply) {
      const dropped = unsent.splice(0, Math.max(0, unsent.length - MAX_UNSENT_BATCHES));
      return reply.busy && dropped.length === 0 ? undefined : reply.error;
    }
    unsent.shift();
  }
  return undefined;
}

async function contextOf({ home, ledger }: HookServices, session: HookSession, env: Environment): Promise<RunContext> {
  const { config, settings, prices } = await currentSettings(home, session, env);
  const keepingWrites = (async (method, argument) => {
    if (method !== 'write') return ledger(method, argument);
    session.unsent.push(argument as LedgerWrite);
    return { value: undefined };
  }) as LedgerPort;
  return {
    settings,
    home,
    withheld: [],
    cwd: session.cwd,
    env,
    config: { ...config, limits: withoutLifted(config.limits, currentLifts(home)) },
    policy: await policyNamed(settings.controller.policy, session),
    prices: { configured: prices, catalog: catalogIn(home) },
    bridges: [],
    ledger: keepingWrites,
  };
}

async function currentSettings(home: string, session: HookSession, env: Environment): Promise<HookSettings> {
  const stamp = settingsStamp(home, session.cwd);
  if (session.settings?.stamp === stamp) return session.settings;
  const { readHookSettings } = await import('./read-settings.js');
  session.settings = await readHookSettings(session, home, env, stamp);
  if (session.run) session.run.progress.lookups = undefined;
  return session.settings;
}

function policyNamed(name: string, session: HookSession): Policy | Promise<Policy> {
  if (name === 'rules') return rulePolicy;
  const policy =
    policies.get(name) ?? import('../../settings/policies/load-policy.js').then(({ loadPolicy }) => loadPolicy(name));
  policies.set(name, policy);
  return policy.catch((error) => {
    policies.delete(name);
    if (!session.run) session.warnings.push(`${messageOf(error)}; going on with the rules`);
    return rulePolicy;
  });
}
