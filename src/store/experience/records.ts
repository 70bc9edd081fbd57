/** One tool call of a trajectory. It is there to be read: aac never runs it again. */
export interface Step {
  name: string;
  kind?: string;
  /** Its command or main argument. */
  input: string;
  paths?: string[];
  ok?: boolean;
}

/** Git's blob ID for each path from the top of the repository, or null where there was no file. */
export type FileHashes = Record<string, string | null>;

/** A goal, and where it was given. */
export interface GoalScope {
  /** `repositoryOf(cwd).identity` */
  repository: string;
  /** From the top of the repository, ending in a slash; empty at the top. "Fix the test" means another test elsewhere. */
  folder: string;
  /** As the user gave it, not redacted. */
  goal: string;
}

/** What is kept of a piece of work. Its text is redacted. */
export interface Experience extends GoalScope {
  /** Made from the content, so the same result has the same ID on every machine. */
  id: string;
  kind: 'result' | 'failure' | 'answer';
  created_at: number;
  /** The task that it came from, its rung and what it cost, as far as they are known. */
  task: string | null;
  model: string | null;
  usd: number | null;
  trajectory: Step[];
  /** The files that it changed. */
  changed: string[];
  /** The files that it rested on, the changed ones included, as they were before. */
  files: FileHashes;
  /** For `git apply`. A result has none when it held a secret or was too large, and is then only a hint. */
  patch: Buffer | null;
  /** The ID of the git tree that an answer is about. */
  tree: string | null;
  /** The answer; for a failure, what went wrong; for a result, the agent's last words. */
  text: string;
}

export interface StoredExperience extends Experience {
  origin: 'local' | 'imported';
  uses: number;
  used_at: number | null;
  retired_at: number | null;
  retired_reason: string | null;
}

/** The user's files as a task found them. */
export interface Tree {
  id: string;
  /** Null when there is no such file. */
  hashOf(path: string): string | null;
}

export const LIMITS = { patchBytes: 2 ** 21, text: 200_000, steps: 100, stepInput: 300, files: 5000 } as const;
