import { TEAM_URL_VARIABLE } from '../../system/redaction/team-url.js';
import { messageOf } from '../../system/setup-error.js';
import { type TeamDatabase, teamDatabase } from './database/connection.js';
import { grantRemedy, READ_ONLY_REMEDY, remedyFor } from './database/remedies.js';
import type { TeamPlace } from './place.js';

const WRITES = ['SELECT', 'INSERT', 'UPDATE'];
/** What a runner does with each table. Only setting a cap needs more. */
const NEEDED: Record<string, string[]> = {
  migrations: ['SELECT'],
  budgets: ['SELECT'],
  leases: ['SELECT', 'INSERT', 'DELETE'],
  spend: WRITES,
  totals: WRITES,
  runs: WRITES,
  tasks: WRITES,
};

/** The rights that the role lacks. It asks the catalog, which any role may read. */
const LACKING = `
  WITH own AS (SELECT oid FROM pg_namespace WHERE nspname = 'aac'),
    tables AS (SELECT oid, relname FROM pg_class WHERE relnamespace IN (TABLE own))
  SELECT 'CREATE on the database' AS lacks
    WHERE NOT EXISTS (TABLE own) AND NOT has_database_privilege(current_database(), 'CREATE')
  UNION ALL SELECT 'USAGE on the schema aac' FROM own WHERE NOT has_schema_privilege(oid, 'USAGE')
  UNION ALL SELECT 'CREATE on the schema aac' FROM own
    WHERE NOT EXISTS (TABLE tables) AND NOT has_schema_privilege(oid, 'CREATE')
  UNION ALL SELECT string_agg(privilege, '/') || ' on aac.' || relname
    FROM tables, json_array_elements_text($1::json -> relname::text) privilege
    WHERE NOT has_table_privilege(oid, privilege) GROUP BY relname
  UNION ALL SELECT 'EXECUTE on aac.' || proname FROM pg_proc
    WHERE pronamespace IN (TABLE own) AND NOT has_function_privilege(oid, 'EXECUTE')`;

interface Problem {
  problem: string;
  remedy: string;
}

/** For `aac doctor`. It creates nothing, and never throws. */
export async function checkTeam(place: TeamPlace): Promise<Problem[]> {
  try {
    const needed = place.settings.team.share_experience ? { ...NEEDED, experiences: WRITES } : NEEDED;
    return await checkRole(teamDatabase(place), needed);
  } catch (error) {
    const cause = error instanceof Error ? error.cause : undefined;
    const remedy = cause === undefined ? `correct ${TEAM_URL_VARIABLE}` : remedyFor(cause);
    return [{ problem: messageOf(error).replace(` (${remedy})`, ''), remedy: `${remedy}, then run \`aac team sync\`` }];
  }
}

async function checkRole(team: TeamDatabase, needed: Record<string, string[]>): Promise<Problem[]> {
  const [session] = await team.inspect<{ role: string; database: string; read_only: boolean }>(`
    SELECT quote_ident(current_user) AS role, quote_ident(current_database()) AS database,
      current_setting('transaction_read_only')::boolean AS read_only`);
  const { role = '', database = '', read_only } = session ?? {};
  if (read_only) return [{ problem: `the team's database at ${team.name} is read-only`, remedy: READ_ONLY_REMEDY }];
  const rights = await team.inspect<{ lacks: string }>(LACKING, [JSON.stringify(needed)]);
  if (rights.length === 0) return [];
  const lacking = rights.map(({ lacks }) => lacks).join(', ');
  const problem = `the role ${role} cannot use the schema aac at ${team.name}, so no cap holds: it lacks ${lacking}`;
  return [{ problem, remedy: grantRemedy(role, database) }];
}
