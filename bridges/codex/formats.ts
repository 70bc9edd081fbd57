import { asObject, asString, isObject, type JsonObject } from '../../protocol/json.js';

export type Format = 'exec' | 'app-server' | 'rollout';

const EXEC_TYPES = /^(thread\.started|turn\.(started|completed|failed)|item\.(started|updated|completed))$/;
const ROLLOUT_TYPES = /^(session_meta|turn_context|response_item|event_msg|token_usage_record)$/;
const EARLY_EVENTS = /^(session_configured|task_started|exec_command_begin|agent_reasoning|token_count)$/;
const APP_METHODS = /^(thread\/|turn\/|item\/|account\/rateLimits\/|configWarning$)/;

/** The format of a line that can only come from Codex. */
export function formatOf(line: JsonObject): Format | undefined {
  const type = asString(line.type) ?? '';
  if (EXEC_TYPES.test(type) || (type === 'session.created' && typeof line.session_id === 'string')) return 'exec';
  if (ROLLOUT_TYPES.test(type) && isObject(line.payload)) return 'rollout';
  if (APP_METHODS.test(asString(line.method) ?? '') && isObject(line.params)) return 'app-server';
  if (typeof asObject(line.result)?.userAgent === 'string' && 'id' in line) return 'app-server';
  return type === '' && isEarlyLine(line) ? 'rollout' : undefined;
}

/** Before September 2025 lines had no envelope: a log began with a bare header, and `exec` with its settings. */
function isEarlyLine(line: JsonObject): boolean {
  if (line.record_type === 'state') return true;
  if ('id' in line && 'timestamp' in line && 'instructions' in line) return true;
  if ('workdir' in line && 'sandbox' in line && 'approval' in line) return true;
  return typeof line.id === 'string' && EARLY_EVENTS.test(asString(asObject(line.msg)?.type) ?? '');
}
