import { parse, posix } from 'node:path';
import type { TunedValues } from '../../../protocol/tuning.js';
import type { ArmRecord } from '../../store/trial-records/records.js';
import type { RungSpec } from '../spec.js';
import { fileAt } from '../workspaces/changes.js';
import type { Replacement } from '../workspaces/sealed.js';
import { digestOf, type Grounds } from './grounds.js';
import type { MinedTask } from './mining/mine.js';

/** What may be tried beside each rung as it is. */
export interface Variations {
  /** By bridge. */
  tuned?: Record<string, TunedValues>;
  /** Today's versions, by their paths from the top of the repository. */
  files: Omit<Replacement, 'isWanted'>[];
  workflow?: TriedWorkflow;
}

export interface TriedWorkflow {
  /** As the user gave it. */
  name: string;
  /** Of its file, since an edited workflow is another one. */
  digest: string;
  /** How many of its stages need a model. */
  stages: number;
}

export interface Arm {
  record: ArmRecord;
  rung: RungSpec;
  tuned?: TunedValues;
  replacements: Replacement[];
  workflow?: TriedWorkflow;
}

/** Each rung alone, and then with each setting in turn, so that a difference has one cause. */
export async function armsOf(
  grounds: Grounds,
  ladder: readonly RungSpec[],
  { tuned, files, workflow }: Variations,
  tasks: readonly MinedTask[],
): Promise<Arm[]> {
  const { checks, source } = grounds;
  const without = await alreadyThere(grounds, files, tasks);
  return ladder.flatMap((rung) => {
    const arm = (setting?: string, own: Partial<Omit<Arm, 'record'>> = {}): Arm => {
      const { id, ...program } = rung;
      const terms = { replacements: without, ...own };
      const key = digestOf([id, program, terms, source.prefix, checks.commands]);
      const label = setting === undefined ? id : `${id}+${setting}`;
      return { rung, ...terms, record: { key, label, agent: rung.agent, rung: id, setting } };
    };
    const values = tuned?.[rung.bridge];
    const withFiles = { replacements: files.map((file) => ({ ...file, isWanted: true })) };
    return [
      arm(),
      ...(values ? [arm('tuned', { tuned: values })] : []),
      ...(files.length > 0 ? [arm(files.map(({ path }) => posix.basename(path)).join('+'), withFiles)] : []),
      ...(workflow ? [arm(parse(workflow.name).name, { workflow })] : []),
    ];
  });
}

/** Where a task's own files have today's version, "without" means taking it out. */
async function alreadyThere(
  { git }: Grounds,
  files: Variations['files'],
  tasks: readonly MinedTask[],
): Promise<Replacement[]> {
  const found = new Set<Variations['files'][number]>();
  for (const file of files)
    for (const { parent } of tasks) if ((await fileAt(git, parent, file.path)) === file.text) found.add(file);
  return [...found].map((file) => ({ ...file, isWanted: false }));
}
