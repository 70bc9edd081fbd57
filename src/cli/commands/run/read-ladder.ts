import type { Command } from '../../../../protocol/bridge.js';
import type { RunContext } from '../../../runs/context.js';
import { defaultLadder } from '../../../tasks/ladder/defaults.js';
import { resolveLadder } from '../../../tasks/ladder/rungs.js';
import type { RungSpec } from '../../../tasks/spec.js';
import { note } from '../../output.js';

export interface LadderFlags {
  agent?: string;
  models?: string;
  quiet?: boolean;
}

/** The ladder of a task. With no models, its one rung is the agent's own default model. */
export function readLadder(context: RunContext, flags: LadderFlags, args: Command): RungSpec[] {
  const say = (text: string): unknown => flags.quiet || note(text);
  const models = namedModels(context, flags);
  const ladder = resolveLadder(context, flags.agent ?? context.settings.task.agent, models, args, say);
  if (models.length === 0)
    say(`there is no ladder, so ${ladder[0]?.agent} uses its default model; \`aac init\` writes one to aac.yaml`);
  return ladder;
}

/** Those of `--models`, or else of the settings. */
export function namedModels({ settings, config, bridges }: RunContext, flags: LadderFlags): readonly string[] {
  if (flags.models !== undefined) return config.ladder;
  const models = settings.models.map(({ id }) => id);
  // `aac init` writes one harness's own models, whose names mean nothing to another.
  const [usual, given] = [settings.task.agent, flags.agent].map((agent) => bridges.find(({ name }) => name === agent));
  const isAnothers =
    usual && given?.taskCommand && given !== usual && defaultLadder(usual)?.value.join() === models.join();
  return isAnothers ? [] : models;
}
