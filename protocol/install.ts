import type { Command, Environment } from './bridge.js';

export type InstallScope = 'user' | 'project';

/** Says what a harness's files must hold. aac makes the edits, records them, and takes them out again. */
export interface Installer {
  /** Its folder of settings. When that exists, or the executable is on PATH, the harness is taken to be in use. */
  settingsFolder(place: Pick<InstallPlace, 'home' | 'env'>): string;
  /** It writes nothing. Throwing leaves this harness alone, with the message as the reason. */
  plan(place: InstallPlace): InstallPlan | Promise<InstallPlan>;
}

export interface InstallPlace {
  scope: InstallScope;
  project: string;
  /** The user's home. */
  home: string;
  env: Environment;
  /** aac's programs for this harness. The shell lines succeed in silence when aac has been deleted. */
  programs: {
    hook: Command;
    hookLine: string;
    /** As `hookLine`, but it fails with the hook's notice on stderr, for a harness that shows only a failed hook's. */
    noticeLine?: string;
    statusLine: string;
    mcp: Command;
  };
  /** A built file of the package, such as a plugin. */
  builtFile(name: string): string;
  /** What a file will hold once it has these additions. */
  preview(file: string, additions: readonly Addition[]): string;
}

export interface InstallPlan {
  additions: Addition[];
  /** What the user still has to do or know. */
  notes?: string[];
  /** Why the hooks will not run even with every addition made. */
  obstacle?: string;
}

/** `json` may have comments, and `jsonc` trailing commas too. No value may hold a secret: it goes into aac's record. */
export type Addition = { file: string; purpose: 'hooks' | 'notice' | 'trust' | 'mcp' | 'status line' | 'tuning' } & (
  | { format: 'text'; value: string }
  | {
      format: 'json' | 'jsonc' | 'toml';
      /** The keys down to the value. In TOML the value is a table of its own, or a number or text at the top level. */
      at: readonly string[];
      value: unknown;
      /** `keep` (default): a value that is already there stays. `replace`: it goes. `append`: `at` names a list. */
      mode?: 'keep' | 'replace' | 'append';
      /** Takes an item's place when it is removed, for a harness that knows the later ones by their positions. */
      filler?: unknown;
    }
);

/** The entries of a `hooks` table in the form that several harnesses share. */
export function hookAdditions(file: string, events: readonly string[], handler: object, filler?: unknown): Addition[] {
  const entry = {
    file,
    purpose: 'hooks',
    format: 'json',
    mode: 'append',
    value: { hooks: [handler] },
    filler,
  } as const;
  return events.map((event) => ({ ...entry, at: ['hooks', event] }));
}
