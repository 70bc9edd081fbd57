import { realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Host } from '../../protocol/bridge.js';
import { logsIn } from '../kit/log-files.js';
import type { OwnLog } from '../kit/own-log.js';
import type { Invocation } from './command-line.js';
import { Decoder } from './decode/decoder.js';
import { claudeFolder, subagentLogs } from './folders.js';

/** A longer name of a project's folder is cut, and ends in a hash. */
const LONGEST_NAME = 200;

/** The transcript of a plain `claude -p`. Its sub-agents share its decoder, because its totals cover them. */
export function ownLog(invocation: Invocation, { cwd, env }: Host): OwnLog<Decoder> {
  const { prompt, doubtfulOption } = invocation;
  const resumes = invocation.has('-c', '--continue', '-r', '--resume', '--from-pr');
  const mayMove = invocation.has('-w', '--worktree');
  const name = realpathSync(cwd).replace(/[^a-z\d]/gi, '-');
  const isNamed = !mayMove && !invocation.has('-r', '--resume') && name.length <= LONGEST_NAME;
  const folder = join(claudeFolder(env), 'projects', isNamed ? name : '');
  return {
    resumes,
    cwd: mayMove || resumes ? undefined : cwd,
    // A slash command is logged in other words.
    prompt: doubtfulOption || prompt?.startsWith('/') ? undefined : prompt,
    find: (since, main) =>
      main
        ? subagentLogs(main, since)
        : logsIn(folder, since).filter((path) => !path.includes(`${sep}subagents${sep}`)),
    open: (_, emit, main) => main ?? new Decoder(emit),
  };
}
