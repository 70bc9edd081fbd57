import { SetupError } from '../system/setup-error.js';

type Scope = 'user' | 'project';

/** `--scope user` and `--user` are one thing. */
export function scopeOptions(usual: Scope, describe: string) {
  return {
    scope: { choices: ['user', 'project'], describe, defaultDescription: usual },
    user: { type: 'boolean', describe: 'The same as --scope user' },
  } as const;
}

export function readScope({ scope, user }: { scope?: Scope; user?: boolean }, usual: Scope): Scope {
  if (user && scope === 'project') throw new SetupError('--user and --scope project cannot be used together');
  return user ? 'user' : (scope ?? usual);
}
