import { TEAM_URL_VARIABLE } from '../../../system/redaction/team-url.js';
import { codeOf, messageOf } from '../../../system/setup-error.js';

export const READ_ONLY_REMEDY = `point ${TEAM_URL_VARIABLE} at the primary server, with a role that may write`;

/** By Node's or PostgreSQL's code, followed by the message. The first that matches wins. */
const REMEDIES: [RegExp, string][] = [
  [/^42501/, grantRemedy('ROLE', 'NAME')],
  [/^25006/, READ_ONLY_REMEDY],
  [/^3D000/, `create that database, or correct its name in ${TEAM_URL_VARIABLE}`],
  [/^53300/, "raise the server's max_connections, or put a pooler in front of it"],
  [/^28000.*pg_hba/, `allow this machine in the server's pg_hba.conf, or set sslmode in ${TEAM_URL_VARIABLE}`],
  [/^28|SASL/, `correct the user and the password in ${TEAM_URL_VARIABLE}`],
  [/^(ENOTFOUND|EAI_AGAIN)/, `correct the host's name in ${TEAM_URL_VARIABLE}`],
  [/SSL|TLS|certificate/, `set sslmode and sslrootcert in ${TEAM_URL_VARIABLE} to match the server`],
  [/timeout/i, 'check that the server is up and that this machine reaches it, or raise team.timeout'],
];

/** What the user can do about an error of the driver or the server. */
export function remedyFor(cause: unknown): string {
  const error = `${codeOf(cause) ?? ''} ${messageOf(cause)}`;
  const [, remedy] = REMEDIES.find(([pattern]) => pattern.test(error)) ?? [];
  return remedy ?? `check that the server is running, and the host and port in ${TEAM_URL_VARIABLE}`;
}

export function grantRemedy(role: string, database: string): string {
  return (
    `have the owner run GRANT ALL ON SCHEMA aac TO ${role}; GRANT ALL ON ALL TABLES IN SCHEMA aac TO ${role}, ` +
    `or before the schema exists, GRANT CREATE ON DATABASE ${database} TO ${role}`
  );
}
