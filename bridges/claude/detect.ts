import { asObject, asString, type JsonObject } from '../../protocol/json.js';

/** Amp, Cursor and Qwen Code borrow the shape of these lines, so each test looks for a field that they lack. */
export function isClaudeLine(line: JsonObject): boolean {
  if ('parentUuid' in line) return 'userType' in line && 'sessionId' in line;
  switch (line.type) {
    case 'system':
      if (line.subtype === 'hook_started') return 'hook_event' in line;
      return 'claude_code_version' in line || ('apiKeySource' in line && 'mcp_servers' in line) || namesClaude(line);
    case 'assistant':
      return namesClaude(asObject(line.message));
    case 'result':
      return 'modelUsage' in line || 'total_cost_usd' in line;
    case 'control_response':
      return asObject(asObject(line.response)?.response)?.claude_code_version !== undefined;
    case 'summary':
      return 'leafUuid' in line;
    case 'file-history-snapshot':
      return 'snapshot' in line;
    case 'queue-operation':
    case 'permission-mode':
    case 'api-request-route':
      return 'sessionId' in line;
    default:
      return false;
  }
}

function namesClaude(holder: JsonObject | undefined): boolean {
  return asString(holder?.model)?.startsWith('claude-') ?? false;
}
