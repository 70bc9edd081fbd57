import { dataFolder } from '../../settings/home.js';
import { isInsideRun } from '../../system/processes/process-system.js';
import { SetupError } from '../../system/setup-error.js';
import { plainLine } from '../../system/text/plain-text.js';
import { shortId } from '../../system/text/summary-text.js';
import { decide } from '../../tasks/batches/approvals.js';
import { type Batch, nameOf } from '../../tasks/batches/batch.js';
import { writeRecord } from '../../tasks/batches/stage-record.js';
import { allWaiting, type Waiting, waitingIn, waitingText } from '../../tasks/batches/waiting.js';
import { findTask, taskNamed } from '../../tasks/saved/find-task.js';
import { claimTask, holderOf, readTaskFile } from '../../tasks/saved/task-folder.js';
import { pathWithin } from '../../tasks/workspaces/relocate.js';
import { defineCommand } from '../command.js';
import { textFlag } from '../flags.js';
import { JSON_OPTION, print, printJson } from '../output.js';

export default defineCommand({
  usage: ['ID [STAGE] [--reject WHY] [OPTIONS]'],
  words: { min: 1, max: 2 },
  options: (parser) =>
    parser
      .options({
        reject: textFlag('Send the work back, with this reason as its repair note'),
        digest: textFlag('Decide only if what waits has this digest'),
        ...JSON_OPTION,
      })
      .epilogue(
        'ID is that of a workflow or a batch, or `last`. `aac status ID` shows what waits, and decides nothing.',
      ),
  async run(flags, { words: [name = '', stageName] }) {
    const { env } = process;
    if (isInsideRun(env))
      throw new SetupError('only a person can approve, and this command was started from inside a run of aac');
    const reason = flags.reject?.trim();
    if (reason === '') throw new SetupError('--reject: give the reason, which goes to the agent');
    const home = dataFolder(env);
    const id = batchNamed(home, name);
    // An agent can hide where it comes from, but it does not outlive its run.
    const holder = holderOf(home, id);
    if (holder)
      throw new SetupError(`${shortId(id)} is still at work, in process ${holder}; approve once it has stopped`);

    const release = claimTask(home, id);
    try {
      const batch = readTaskFile<Batch>(home, id, 'batch');
      const waiting = chosen(batch ? waitingIn(home, batch) : [], id, stageName);
      const { stage, record, approval } = waiting;
      if (flags.digest !== undefined && flags.digest !== approval.digest)
        throw new SetupError(`what waits has the digest ${approval.digest}; see it with: aac status ${shortId(id)}`);
      decide(approval, reason === undefined ? { decision: 'approved' } : { decision: 'rejected', reason });
      writeRecord(home, id, stage.id, record);
      const resume_command = `aac run --resume ${shortId(id)}`;
      if (flags.json) return printJson({ batch: id, stage: nameOf(stage), ...approval, resume_command });
      return print(
        `${waitingText(waiting)}\n${plainLine(nameOf(stage))} is ${approval.decision}. Go on with: ${resume_command}`,
      );
    } finally {
      release();
    }
  },
});

/** `last` is the one in this project that asked last. */
function batchNamed(home: string, name: string): string {
  const cwd = process.cwd();
  const id =
    name === 'last'
      ? allWaiting(home).findLast(({ batch }) => pathWithin(batch.base.root, cwd) !== undefined)?.batch.id
      : taskNamed(home, name) && findTask(home, cwd, name);
  if (id !== undefined) return id;
  throw new SetupError(name === 'last' ? 'nothing waits for approval here' : `there is no workflow or batch ${name}`);
}

function chosen(all: readonly Waiting[], id: string, name: string | undefined): Waiting {
  const names = plainLine(all.map(({ stage }) => nameOf(stage)).join(', '));
  const [waiting, other] = all.filter(({ stage }) => name === undefined || nameOf(stage) === name);
  if (all.length === 0) throw new SetupError(`nothing in ${shortId(id)} waits for approval`);
  if (waiting === undefined) throw new SetupError(`${name} does not wait for approval; these do: ${names}`);
  if (other)
    throw new SetupError(`several stages wait; name one, as in: aac approve ${shortId(id)} STAGE. They are ${names}`);
  return waiting;
}
