import { asObject, asString, type JsonObject } from '../../../protocol/json.js';
import { HOOK_SERVER } from './attach.js';

const SWITCHING_FEATURE = 'step_model_switching';

/** Whether a notification is only about what aac added to the run. */
export function isOurNotice({ method, params }: JsonObject): boolean {
  const fields = asObject(params) ?? {};
  if (method === 'hook/started' || method === 'hook/completed') {
    const run = asObject(fields.run);
    return run?.source === 'sessionFlags' && run.handlerType === 'mcpTool';
  }
  if (method === 'mcpServer/startupStatus/updated') return fields.name === HOOK_SERVER;
  return method === 'warning' && asString(fields.message)?.includes(`enabled: ${SWITCHING_FEATURE}.`) === true;
}

/** A switch in mid-turn needs this feature on the server and the experimental API on the connection. */
export const SWITCHING_OPTIONS = ['-c', `features.${SWITCHING_FEATURE}=true`];

export function withExperimentalApi(initialize: JsonObject): JsonObject {
  const params = asObject(initialize.params);
  const capabilities = asObject(params?.capabilities);
  if (capabilities?.experimentalApi === true) return initialize;
  return { ...initialize, params: { ...params, capabilities: { ...capabilities, experimentalApi: true } } };
}
