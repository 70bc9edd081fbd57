import type { Environment } from '../../../protocol/bridge.js';
import type { ToolCall } from '../verifiers/checks.js';
import type { Git } from './git.js';
import type { Move } from './relocate.js';

/** The user's files as a task found them. */
export interface Base {
  root: string;
  /** From `root` to the user's folder, ending in a slash; empty at the top. */
  prefix: string;
  /** The user's own. For a task that works in place, it is `snapshots`. */
  gitFolder: string;
  /** The task's private repository, and the user's objects that it borrows. */
  snapshots: string;
  objects?: string;
  /** The files, uncommitted work included, as a commit of the snapshots. */
  commit: string;
  /** What the user had committed, if anything. For a task that works in place, it is the folder's tree. */
  head?: string;
  isDirty?: boolean;
  /** When the files were recorded, by the disk's clock. */
  takenAt?: number;
  /** Set for a task that release 0.1.0 began, with worktrees and refs in the user's repository. */
  sharesRepository?: boolean;
  /** Untracked paths that stay out of every snapshot, even if an attempt changes what is ignored. */
  leftOut: string[];
  inPlace: boolean;
  /** Set when `commit` holds other stages' work: the user's own files, and the commits of those stages' branches. */
  builtOn?: { original: string; tips: string[] };
  /**
   * Set when the files are those of a past commit, and nothing later may be found from a workspace. It gets these
   * ignored paths of the checkout, but for what the expression `withheld` matches. A folder's path ends in a slash.
   */
  sealed?: { carried: string[]; withheld: string };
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
  /** Commits what the agents have changed, on top of the base. `calls` are those of the last one. */
  snapshot(message: string, calls?: readonly ToolCall[]): Promise<string>;
}

export type Application = { applied: true; merged: boolean } | { applied: false; reason: string };

/** Where a change that was not applied is, under the keys of a task's summary. */
export interface Kept {
  branch?: string;
  /** The branch's commit, as aac made it. */
  tip?: string;
  /** The whole change, when there is no branch or the branch cannot hold all of it. */
  patch?: string;
  take_command?: string;
  /** Present when there was uncommitted work: the changed paths that hold some, or that are private. */
  rests_on?: string[];
}

export interface SiteOptions {
  task: string;
  base: Base;
  home: string;
  /** A folder of the task's own. */
  folder: string;
  env: Environment;
  warn(message: string): void;
  say(remark: string): void;
}

/** Where a task's work happens: in worktrees, or in the user's own folder. */
export interface Site {
  /** Reads and writes the task's commits. */
  readonly git: Git;
  readonly base: Base;
  /** The workspace of this name. A new one starts with the files of `commit`. */
  open(name: string, commit: string): Promise<Workspace>;
  /** Commits what a killed process left in a workspace, if it is still there. */
  salvage(name: string, message: string, calls?: readonly ToolCall[]): Promise<string | undefined>;
  discard(name: string): Promise<void>;
  /** Runs `work` on exactly the files of a commit, one call at a time. */
  inspect<Result>(commit: string, work: (place: Place) => Promise<Result>): Promise<Result>;
  /** Runs `work` in a workspace with the files of a commit. Whatever it does there is thrown away. */
  aside<Result>(commit: string, work: (workspace: Workspace) => Promise<Result>): Promise<Result>;
  /** A commit with the files of `onto`, but these paths as `from` has them. One that `from` lacks is removed. */
  overlay(onto: string, from: string, paths: readonly string[]): Promise<string>;
  /** Leaves a commit where the user can get at it. `name` ends its branch's name; the default is the task's ID. */
  keep(commit: string, name?: string): Promise<Kept>;
  /** Brings a commit's changes into the user's files, or changes nothing. */
  apply(commit: string): Promise<Application>;
  /** Gives up the workspaces. In place, it takes back what was not applied. */
  close(isOver: boolean): Promise<void>;
}
