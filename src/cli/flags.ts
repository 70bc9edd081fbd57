import { LIMIT_NAMES } from '../../protocol/limit-names.js';
import type { Limits } from '../controller/config.js';
import { createContext, type Overrides, type RunContext } from '../runs/context.js';
import { dataFolder } from '../settings/home.js';
import { loadSettings } from '../settings/load.js';
import type { LoadedSettings } from '../settings/loaded.js';
import { startLedgerWorker } from '../store/ledger-port.js';
import { flagOf } from '../system/text/units.js';
import { listFlag, readFlag, textFlag } from './flag-values.js';

export { listFlag, readFlag, textFlag };

export const TRUST_OPTION = { trust: textFlag("Trust the project's aac.yaml if it has this digest") };

export const LIMIT_OPTIONS = {
  'max-cost': textFlag('Dollars for this run', 'Limits:'),
  'max-tokens': textFlag('Tokens of all four kinds, such as 500k', 'Limits:'),
  'max-steps': textFlag('Model requests', 'Limits:'),
  'max-tool-calls': textFlag('Tool calls', 'Limits:'),
  'max-time': textFlag('Time, such as 10m', 'Limits:'),
  'max-idle': textFlag('Silence while no tool is running, such as 2m', 'Limits:'),
  'max-daily-cost': textFlag('Dollars for all runs since local midnight', 'Limits:'),
  'max-quota': textFlag("Share of a subscription plan's allowance, such as 80%", 'Limits:'),
};

export const QUOTA_OPTION = {
  'wait-for-quota': {
    type: 'boolean',
    describe: 'When the plan is used up, wait for its reset and resume',
    group: 'Limits:',
  },
} as const;

export const TUNED_OPTION = {
  tuned: {
    type: 'boolean',
    describe: 'Pass the settings that `aac tune` proposes, and change no file',
    group: 'Decisions:',
  },
} as const;

export const ROUTING_OPTIONS = {
  models: textFlag('The ladder, cheapest first: A,B,C. A rung may be MODEL@EFFORT', 'Decisions:'),
  model: textFlag('The model, for streams that name none', 'Decisions:'),
  policy: textFlag("A policy's name, or the path of a module", 'Decisions:'),
  strategy: {
    ...textFlag('plan_first starts on the top rung and steps down at the first edit', 'Decisions:'),
    choices: ['cheap_first', 'plan_first'],
  },
  'stop-loops': { type: 'boolean', describe: 'End an agent that is stuck in a loop', group: 'Decisions:' },
} as const;

export const VIEW_OPTIONS = {
  view: {
    type: 'boolean',
    default: true,
    describe: 'The live view; --no-view keeps the raw stream on a terminal',
    group: 'Output:',
  },
  quiet: {
    type: 'boolean',
    alias: 'q',
    default: false,
    describe: 'No view, and a summary only when aac stops the run',
    group: 'Output:',
  },
} as const;

type Flags = Readonly<Record<string, unknown>>;

export function settingsFrom(flags: Flags): Promise<LoadedSettings> {
  return loadSettings({ cwd: process.cwd(), env: process.env, trust: flags.trust as string | undefined });
}

/** The settings with the flags over them. */
export async function contextFrom(flags: Flags, { stored }: { stored: boolean }): Promise<RunContext> {
  const overrides = await overridesFrom(flags);
  const ledger = stored ? startLedgerWorker(dataFolder(process.env)) : undefined;
  const context = await createContext(
    await settingsFrom(flags),
    { cwd: process.cwd(), env: process.env, ledger },
    overrides,
  );
  if (flags.tuned) context.config.tuned = await (await import('./sized-history.js')).tunedValues(context);
  return context;
}

export async function overridesFrom(flags: Flags): Promise<Overrides> {
  const limits: Limits = {};
  for (const name of LIMIT_NAMES) {
    const given = flags[flagOf(name).slice(2)];
    if (given === undefined) continue;
    const { LIMIT_SCHEMAS } = await import('../settings/quantities.js');
    limits[name] = readFlag(flagOf(name), LIMIT_SCHEMAS[name], given);
  }
  const { models, model, policy, strategy, steer, stopLoops, reuse } = flags as Overrides & { models?: string };
  return {
    limits,
    ladder: models === undefined ? undefined : listFlag('--models', models),
    model,
    policy,
    strategy,
    steer,
    stopLoops,
    reuse,
  };
}
