import { randomUUID } from 'node:crypto';
import { join as quoteForShell } from 'shlex';
import type { Command } from '../../protocol/bridge.js';
import { MAX_DEPTH } from '../controller/config.js';
import { withheldNotice } from '../settings/withheld.js';
import { hasAnyExperience } from '../store/experience/marker.js';
import type { RunIdentity, RunSource } from '../store/ledger-writer.js';
import { pruneWhenDue } from '../store/retention/schedule.js';
import { blindSpotWatcher } from '../supervisor/loop/blind-limits.js';
import { preview } from '../supervisor/loop/digest.js';
import { Run, type RunOptions, steadyClock } from '../supervisor/loop/run.js';
import { teamUrl } from '../system/redaction/team-url.js';
import { SetupError } from '../system/setup-error.js';
import type { RunContext } from './context.js';
import { LedgerRecorder } from './ledger-recorder.js';

/** Those whose agent can fetch an experience. A task does its own reuse, with a check. */
const OFFERED_EXPERIENCE: readonly RunSource[] = ['proxy', 'socket', 'library', 'http'];

export interface OpenOptions extends Pick<RunOptions, 'progress'> {
  source: RunSource;
  /** Default: a new one. */
  id?: string;
  /** Default: the run that this process is nested in, if any. */
  parent?: string;
  command?: Command;
  /** Adds the caller's own observers, before the first event. */
  prepare?(run: Run): void | Promise<void>;
}

/** A run with no store and no clock of its own, not yet started. */
export function createRun(context: RunContext, options: Partial<RunOptions> = {}): Run {
  const { config, policy, prices, settings } = context;
  const { controller_overhead_budget_ms: overheadBudgetMs, hourly_rate_usd: hourlyRateUsd } = settings.runtime;
  const run = new Run({
    config,
    policy,
    prices,
    overheadBudgetMs,
    hourlyRateUsd,
    ...options,
    id: options.id ?? randomUUID(),
  });
  run.watch(blindSpotWatcher(run));
  return run;
}

/** Starts a live run in the ledger. The caller must `finish` it. */
export async function openRun(context: RunContext, options: OpenOptions): Promise<Run> {
  const { ledger, config, cwd, env } = context;
  const findBaseline: RunOptions['findBaseline'] = (harness, conversation) =>
    recorder?.baseline(harness, conversation) ?? [];
  const run: Run = createRun(context, { id: options.id, progress: options.progress, clock: steadyClock, findBaseline });
  const identity = {
    id: run.id,
    parent: options.parent ?? env.AAC_PARENT_RUN,
    source: options.source,
    command: options.command && preview(quoteForShell([...options.command])),
    cwd,
    pid: options.source === 'hook' ? undefined : process.pid,
    startedAt: Date.now(),
  };
  const recorder: LedgerRecorder | undefined = ledger && new LedgerRecorder(run, identity, ledger);
  if (recorder) run.watch(recorder);
  const warnings = recorder ? await joinFleet(context, run, identity) : [];
  if (
    ledger &&
    context.reuse !== false &&
    OFFERED_EXPERIENCE.includes(options.source) &&
    hasAnyExperience(context.home)
  ) {
    const { ExperienceOffers } = await import('../store/experience/native/offers.js');
    run.watch(new ExperienceOffers(run, ledger, context));
  }
  await options.prepare?.(run);
  if (options.progress === undefined) run.start();
  if (recorder) pruneWhenDue(context, (message) => run.warn(message));
  if (options.source !== 'hook') void recorder?.flush();

  const notice = withheldNotice(context);
  if (notice) run.warn(notice);
  for (const warning of warnings) run.warn(warning);
  if (config.depth >= MAX_DEPTH) {
    run.record({
      type: 'halt',
      stop: { reason: 'max_depth', detail: `aac is already nested ${MAX_DEPTH} deep, and goes no deeper` },
    });
  }
  if (options.source === 'hook') {
    // A hook is over before the recorder's timer fires, and its agent has started already.
    await recorder?.poll();
    return run;
  }
  const failure = config.limits.max_daily_cost === undefined ? undefined : await recorder?.poll();
  if (failure !== undefined) {
    await run.finish({ exitCode: null, failed: true });
    throw new SetupError(`the daily cap cannot be read, so the agent was not started: ${failure}`);
  }
  return run;
}

/** After the ledger, whose rows are uploaded, and before the view, which shows the warnings. Neither loads unless set up. */
async function joinFleet(context: RunContext, run: Run, { source, parent }: RunIdentity): Promise<string[]> {
  const hasTeam = teamUrl(context.env) !== undefined;
  // A span cannot be carried from one hook's process to the next.
  const isTraced = context.settings.telemetry.enabled && source !== 'hook';
  return [
    ...(hasTeam ? await (await import('./team/join-team.js')).joinTeam(context, run, source) : []),
    ...(isTraced ? await (await import('./telemetry/trace-run.js')).traceRun(context, run, parent) : []),
  ];
}
