import type { Environment } from '../../../protocol/bridge.js';
import type { Git } from './git.js';
import type { Move } from './relocate.js';

/** The user's files as a task found them. */
export interface Base {
  root: string;
  /** From `root` to the user's folder, ending in a slash; empty at the top. */
  prefix: string;
  /** The user's own, or a private one for a task that works in place. */
  gitFolder: string;
  commit: string;
  /** Untracked paths that stay out of every snapshot, even if an attempt changes what is ignored. */
  leftOut: string[];
  inPlace: boolean;
}

/** Where a command runs. */
export interface Place {
  /** The top of the files. */
  root: string;
  cwd: string;
  env: Environment;
  /** Points a prompt's or a command line's paths into the user's checkout at this place instead. */
  relocate(line: string): string;
  /** Absent in the user's own folder. */
  move?: Move;
}

export interface Workspace extends Place {
  /** Commits the files as they are, on top of the base. */
  snapshot(message: string): Promise<string>;
}

export type Application = { applied: true; merged: boolean } | { applied: false; reason: string };

/** Where a task's work happens: in worktrees, or in the user's own folder. */
export interface Site {
  readonly git: Git;
  readonly base: Base;
  /** The workspace of this name. A new one starts with the files of `commit`. */
  open(name: string, commit: string): Promise<Workspace>;
  /** Commits what a killed process left in a workspace, if it is still there. */
  salvage(name: string, message: string): Promise<string | undefined>;
  discard(name: string): Promise<void>;
  /** Runs `work` on exactly the files of a commit, one call at a time. */
  inspect<Result>(commit: string, work: (place: Place) => Promise<Result>): Promise<Result>;
  /** Runs `work` in a workspace with the files of a commit. Whatever it does there is thrown away. */
  aside<Result>(commit: string, work: (workspace: Workspace) => Promise<Result>): Promise<Result>;
  /** A commit with the files of `onto`, but these paths as `from` has them. One that `from` lacks is removed. */
  overlay(onto: string, from: string, paths: readonly string[]): Promise<string>;
  /** Keeps a commit from git's garbage collection until the task is over. */
  pin(commit: string): Promise<void>;
  /** Leaves a commit where the user can get at it. */
  keep(commit: string): Promise<{ branch?: string; patch?: string }>;
  /** Brings a commit's changes into the user's files, or changes nothing. */
  apply(commit: string): Promise<Application>;
  /** Removes the workspaces; for a task that is over, also the pins. */
  close(isOver: boolean): Promise<void>;
}
