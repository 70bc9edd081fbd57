import type { Command, Session } from '../../protocol/bridge.js';

/** For a command that prints text or draws a screen. There is nothing to read, and behind a pipe the screen would not work. */
export function unreadSession(command: Command, remedy: string | undefined): Session {
  const visibility = { usage: 'none', steps: false, runningTools: false, remedy } as const;
  return { visibility, launch: { command, stdout: 'inherit' }, decode: () => 'foreign' };
}
