import type { Decision } from '../../protocol/decision.js';
import type { AgentEvent, DecisionRequest } from '../../protocol/events.js';
import type { Experience } from '../../protocol/experience.js';
import type { Summary } from '../../protocol/summary.js';
import type { Policy } from '../controller/policy.js';
import { parseOrExplain } from '../settings/explain-issue.js';
import { dataFolder } from '../settings/home.js';
import { loadSettings } from '../settings/load.js';
import { type SettingsInput, settingsSchema } from '../settings/schema.js';
import { startLedgerWorker } from '../store/ledger-port.js';
import { createContext } from './context.js';
import { openFedRun } from './fed-run.js';

export interface RuntimeOptions {
  /** What `aac.yaml` would hold. Default: the user's and the project's files. */
  settings?: SettingsInput;
  /** Default: the one in the settings. It runs on this thread, and must answer synchronously. */
  policy?: Policy;
  /** Whether the run goes into the ledger. Default: true. */
  ledger?: boolean;
  /** Whether a verified earlier result is offered for a goal. It needs the ledger. Default: true. */
  reuse?: boolean;
  /** Default: the current folder. */
  cwd?: string;
  /** Default: warnings are only listed in the summary. */
  onWarning?(message: string): void;
}

/** One run of the loop, inside the agent's own process. */
export interface Runtime {
  /** Any event of the native protocol. A bad field is dropped with a warning; it never throws. */
  emit(event: AgentEvent): void;
  /** Never rejects. After a limit is reached, every answer is `STOP`. */
  decide(request?: DecisionRequest): Promise<Decision>;
  /** The trajectory and patch behind a `REUSE_EXPERIENCE` decision's `resource`. Never rejects. */
  fetch(experience: string): Promise<Experience | undefined>;
  /** The figures so far. */
  summary(): Summary;
  /** Writes the figures so far to the ledger, which otherwise lags a tenth of a second. Never rejects. */
  flush(): Promise<void>;
  /** Ends the run and writes it to the ledger. */
  close(): Promise<Summary>;
}

/** Rejects, naming the key and the value, when the settings are bad. */
export async function createRuntime(options: RuntimeOptions = {}): Promise<Runtime> {
  const { cwd = process.cwd(), policy, reuse, onWarning } = options;
  const { env } = process;
  const loaded = options.settings
    ? { settings: parseOrExplain(settingsSchema, options.settings, 'settings'), home: dataFolder(env), withheld: [] }
    : await loadSettings({ cwd, env });
  const ledger = options.ledger === false ? undefined : startLedgerWorker(loaded.home);
  const context = await createContext(loaded, { cwd, env, ledger }, { policy, reuse });
  const fed = await openFedRun(context, {
    source: 'library',
    prepare: (opened) => void opened.watch({ name: 'warning handler', warned: onWarning }),
  });
  let closing: Promise<Summary> | undefined;

  return {
    emit: fed.emit,
    decide: fed.decide,
    fetch: async (experience) => fed.fetch(experience),
    summary: () => fed.run.summary(),
    flush: () => fed.run.flush(),
    close() {
      closing ??= fed.close().finally(() => ledger?.('close', undefined));
      return closing;
    },
  };
}
