import { unescape as unescapeQuery } from 'node:querystring';
import type { Environment } from '../../../protocol/bridge.js';

export const TEAM_URL_VARIABLE = 'AAC_TEAM_URL';

let taken: string | undefined;

/** The address of the team's database, if there is one. It holds a password: never print it or pass it on. */
export function teamUrl(env: Environment): string | undefined {
  return (env[TEAM_URL_VARIABLE] ?? taken)?.trim() || undefined;
}

/** Moves the address out of this process's environment, so that no child inherits it, however it is started. */
export function takeTeamUrl(): void {
  taken ??= process.env[TEAM_URL_VARIABLE];
  delete process.env[TEAM_URL_VARIABLE];
}

/** The address's password, as written and as decoded. It is found even in an address that does not parse. */
export function teamPasswords(env: Environment): string[] {
  const url = teamUrl(env) ?? '';
  const written = [/:\/\/[^:/]*:(.+)@/.exec(url)?.[1], /[?&]password=([^&]+)/.exec(url)?.[1]];
  return written.flatMap((password) => (password ? [password, unescapeQuery(password)] : []));
}
