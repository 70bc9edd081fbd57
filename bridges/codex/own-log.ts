import { join, resolve } from 'node:path';
import type { Host } from '../../protocol/bridge.js';
import { logsIn } from '../kit/log-files.js';
import type { OwnLog } from '../kit/own-log.js';
import { codexHome } from './folders.js';
import type { Invocation } from './invocation.js';
import { Rollout } from './rollout.js';

const THREAD_ID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/;

/** The rollout of a plain `codex exec`. A new thread's, a sub-agent's too, is in the folder of its local day. */
export function ownLog(invocation: Invocation, { cwd, env }: Host): OwnLog {
  const sessions = resolve(cwd, codexHome(env), 'sessions');
  const [, subcommand, named = ''] = invocation.words;
  const thread = subcommand === 'resume' ? THREAD_ID.exec(named)?.[0] : undefined;
  const mayMove = thread !== undefined || invocation.has('--worktree', '--all');
  return {
    resumes: subcommand === 'resume' || subcommand === 'fork',
    cwd: mayMove ? undefined : resolve(cwd, invocation.value('-C', '--cd') ?? '.'),
    prompt: subcommand === 'review' ? undefined : invocation.prompt,
    showsQuota: true,
    find(since, main) {
      if (subcommand === 'resume' && !main)
        return logsIn(sessions, since).filter((path) => path.includes(thread ?? ''));
      return [...new Set([since, Date.now()].map(dayOf))].flatMap((day) => logsIn(join(sessions, day), since));
    },
    // The header of a long log is not read.
    open: (path, emit) =>
      new Rollout((event) =>
        emit({ ...event, conversation: event.conversation ?? THREAD_ID.exec(path.slice(-50))?.[0] }),
      ),
  };
}

function dayOf(time: number): string {
  const local = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 10).replaceAll('-', '/');
}
