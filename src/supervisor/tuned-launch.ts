import { mkdtempSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Bridge, Command, Environment } from '../../protocol/bridge.js';
import type { TunedLaunch } from '../../protocol/tuning.js';
import { messageOf } from '../system/setup-error.js';
import type { Run } from './loop/run.js';

interface Start {
  command: Command;
  env: Environment;
}

/** The agent's command and environment under `--tuned`. If the values cannot be passed, it starts as it would have. */
export async function tunedStart(
  run: Run,
  start: Start & { bridge?: Bridge; bridges: readonly Bridge[] },
): Promise<Start> {
  const { command, env } = start;
  let scratch: string | undefined;
  let launch: TunedLaunch = {};
  run.watch({
    name: 'clearing up after --tuned',
    finished() {
      launch.finish?.();
      if (scratch !== undefined) rmSync(scratch, { recursive: true, force: true });
    },
  });
  try {
    const bridge = start.bridge ?? start.bridges.find((known) => known.detectCommand?.(command));
    if (bridge === undefined) throw new Error('the command does not show its harness; add --bridge');
    if (bridge.tuner === undefined) throw new Error(`the ${bridge.name} bridge has no settings to tune`);
    const values = run.state.config.tuned?.[bridge.name];
    if (values === undefined) throw new Error(`\`aac tune\` proposes nothing for ${bridge.name}`);
    launch = (await bridge.tuner()).launch(values, {
      command,
      env,
      home: env.HOME || homedir(),
      warn: (message) => run.warn(message),
      scratchFolder: () => (scratch ??= mkdtempSync(join(tmpdir(), 'aac-tuned-'))),
    });
  } catch (error) {
    run.warn(`--tuned passes no settings to the agent: ${messageOf(error)}`);
  }
  return { command: launch.command ?? command, env: { ...env, ...launch.env } };
}
