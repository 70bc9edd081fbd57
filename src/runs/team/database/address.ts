import type { Environment } from '../../../../protocol/bridge.js';
import { TEAM_URL_VARIABLE, teamUrl } from '../../../system/redaction/team-url.js';
import { SetupError } from '../../../system/setup-error.js';

const FORM = 'postgres://USER:PASSWORD@HOST:PORT/DATABASE';

export interface Address {
  /** With the password. */
  url: string;
  /** `host:port/database`, which is safe to show. */
  name: string;
}

/** The errors never quote the variable: in an address that does not parse, any part may be the password. */
export function teamAddress(env: Environment): Address {
  const url = teamUrl(env);
  if (url === undefined) throw new SetupError(`there is no team: set ${TEAM_URL_VARIABLE} to ${FORM}`);
  // An address for a unix socket has a user and no host, which the URL standard does not allow.
  const standard = url.replace('@/', '@localhost/');
  const parsed = /^postgres(ql)?:\/\//i.test(url) && URL.canParse(standard) ? new URL(standard) : undefined;
  if (parsed === undefined || (parsed.pathname + parsed.search + parsed.hash).includes('@')) {
    throw new SetupError(`${TEAM_URL_VARIABLE}: expected ${FORM}, with any / ? # @ in the password percent-encoded`);
  }
  const host = parsed.searchParams.get('host') ?? (parsed.hostname || 'localhost');
  return { url, name: `${host}:${parsed.port || 5432}${parsed.pathname}` };
}
