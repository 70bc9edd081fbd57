import { join as quoteForShell } from 'shlex';
import { bridgeNamed } from '../../runs/bridges.js';
import type { RunContext } from '../../runs/context.js';
import { SetupError } from '../../system/setup-error.js';
import type { RungSpec } from '../spec.js';
import { commandFor } from './rungs.js';

/** Says so if a harness of this ladder is sure to deny every edit, and what allows them. aac widens no permission. */
export async function editDenial(
  { bridges, cwd, env }: Pick<RunContext, 'bridges' | 'cwd' | 'env'>,
  ladder: readonly RungSpec[],
): Promise<string | undefined> {
  const nothing = (): undefined => undefined;
  for (const rung of ladder) {
    const bridge = bridgeNamed(bridges, rung.bridge);
    if (bridge.flagsToEdit === undefined) continue;
    const command = commandFor(bridge, rung, 'goal', undefined);
    // This is the boundary at which a bridge's fault becomes doubt, and the agent starts.
    const flags = await bridge.flagsToEdit({ command, cwd, env, emit: nothing, warn: nothing }).catch(nothing);
    if (flags)
      return `${rung.agent} would deny every edit, as it is set up. To allow edits, add \`-- ${quoteForShell([...flags])}\`, or allow them in its own settings`;
  }
  return undefined;
}

export async function refuseIfEditsAreDenied(context: RunContext, ladder: readonly RungSpec[]): Promise<void> {
  const denial = await editDenial(context, ladder);
  if (denial !== undefined) throw new SetupError(`${denial}. Nothing was spent`);
}
