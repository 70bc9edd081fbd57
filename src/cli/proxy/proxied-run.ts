import type { Bridge, Command } from '../../../protocol/bridge.js';
import type { Summary } from '../../../protocol/summary.js';
import { bridgeNamed } from '../../runs/bridges.js';
import type { RunContext } from '../../runs/context.js';
import { openRun } from '../../runs/open-run.js';
import { summaryFile } from '../../runs/summary-file.js';
import type { RunSource } from '../../store/ledger-writer.js';
import type { Display } from '../../supervisor/display.js';
import type { RunObserver } from '../../supervisor/loop/observer.js';
import type { Run } from '../../supervisor/loop/run.js';
import type { Recorder } from '../../supervisor/streams/recording.js';
import type { Outcome } from '../../supervisor/supervise.js';
import { plainLine } from '../../system/text/plain-text.js';
import { openDisplay } from '../../view/open-display.js';
import { note } from '../output.js';
import type { ProxyFlags } from './options.js';

/** What every transport is given. */
export interface Attachments
  extends Pick<RunContext, 'bridges' | 'cwd' | 'env'>,
    Pick<RunContext['settings'], 'checkers' | 'runtime'> {
  bridge: Bridge | undefined;
  answers: boolean;
  recorder: Recorder | undefined;
  display: Display | undefined;
  stdout: NodeJS.WriteStream;
}

export interface RunRequest {
  context: RunContext;
  source: RunSource;
  command?: Command;
  title?: string;
  /** False while another run has the terminal. */
  mayDraw?: boolean;
  carry(run: Run, attachments: Attachments): Promise<Outcome>;
}

export type ProxiedRuns = (request: RunRequest) => Promise<Outcome & { summary: Summary }>;

/** Gives each run of one `aac proxy` its view, recording and summary, and closes it however it ends. */
export function proxiedRuns(flags: ProxyFlags): ProxiedRuns {
  const summaries: RunObserver | undefined = flags.summary === undefined ? undefined : summaryFile(flags.summary);
  let count = 0;
  return async ({ context, source, command, title, mayDraw = true, carry }) => {
    const { bridges, cwd, env, settings } = context;
    const bridge = flags.bridge === undefined ? undefined : bridgeNamed(bridges, flags.bridge);
    count += 1;
    const recording = flags.record !== undefined && count > 1 ? `${flags.record}.${count}` : flags.record;
    let recorder: Recorder | undefined;
    let display: Display | undefined;
    const run = await openRun(context, {
      source,
      command,
      async prepare(opened) {
        if (recording !== undefined)
          recorder = (await import('../../supervisor/streams/recording.js')).recordRun(opened, recording);
        if (summaries) opened.watch(summaries);
        display = await openDisplay(opened, {
          view: flags.view && mayDraw,
          quiet: flags.quiet,
          title: title ?? command?.join(' '),
        });
      },
    });
    const { checkers, runtime } = settings;
    const attachments = { bridges, cwd, env, checkers, runtime, bridge, recorder, display, stdout: process.stdout };
    const outcome = await carry(run, { ...attachments, answers: flags.steer !== false }).catch(async (error) => {
      await run.finish({ exitCode: null, failed: true });
      throw error;
    });
    const summary = await run.finish(outcome.ending);
    if (outcome.error) note(plainLine(outcome.error));
    return { ...outcome, summary };
  };
}
