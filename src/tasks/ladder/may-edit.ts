import { closeSync, openSync, readSync, realpathSync } from 'node:fs';
import { join as quoteForShell } from 'shlex';
import { bridgeNamed } from '../../runs/bridges.js';
import type { RunContext } from '../../runs/context.js';
import { findProgram } from '../../system/find-program.js';
import type { RungSpec } from '../spec.js';
import { commandFor } from './rungs.js';

type Machine = Pick<RunContext, 'bridges' | 'cwd' | 'env'>;

export interface EditDenial {
  message: string;
  /** False where a rule, a hook or a wrapper may yet let an edit through. */
  isCertain: boolean;
}

/** Whether a harness of this ladder would deny edits, and what allows them. aac itself widens no permission. */
export async function editDenial(
  { bridges, cwd, env }: Machine,
  ladder: readonly RungSpec[],
  inPlace = false,
): Promise<EditDenial | undefined> {
  const nothing = (): undefined => undefined;
  const denials: EditDenial[] = [];
  for (const rung of ladder) {
    const bridge = bridgeNamed(bridges, rung.bridge);
    if (bridge.flagsToEdit === undefined) continue;
    const command = commandFor(bridge, rung, 'goal', undefined);
    const program = findProgram(command[0] ?? '', env, { cwd });
    const question = { command, cwd, env, isCopy: !inPlace, emit: nothing, warn: nothing };
    // This is the boundary at which a bridge's fault becomes no answer, and the agent starts.
    const answer = program && (await bridge.flagsToEdit(question).catch(nothing));
    if (!program || !answer) continue;
    const flags = 'perhaps' in answer ? answer.perhaps : answer;
    const isCertain = flags === answer && command[0] === bridge.executable && !mayBeWrapper(program);
    const remedy = `add \`-- ${quoteForShell([...flags])}\`, or allow them in its own settings`;
    const message = `${rung.agent} ${isCertain ? 'cannot' : 'may be unable to'} edit, because its permissions deny that. To allow edits, ${remedy}`;
    denials.push({ message, isCertain });
  }
  return denials.find(({ isCertain }) => isCertain) ?? denials[0];
}

/** The reason to spend nothing, if a denial is certain. One that is only likely goes to `tell`. */
export async function whyNotToStart(
  machine: Machine,
  ladder: readonly RungSpec[],
  tell: (text: string) => void,
  inPlace = false,
): Promise<string | undefined> {
  const denial = await editDenial(machine, ladder, inPlace);
  if (denial?.isCertain) return `${denial.message}. Nothing was spent`;
  if (denial) tell(`warning: ${denial.message}`);
  return undefined;
}

/** A script that no package has installed may pass flags of its own. */
function mayBeWrapper(program: string): boolean {
  if (realpathSync(program).includes('node_modules')) return false;
  const [file, start] = [openSync(program, 'r'), Buffer.alloc(2)];
  readSync(file, start);
  closeSync(file);
  return start.toString() === '#!' || /\.(cmd|bat)$/i.test(program);
}
