import type { AgentEvent } from '../../../protocol/events.js';
import {
  asAmount,
  asCount,
  asObject,
  asObjects,
  asString,
  asTime,
  type JsonObject,
  parseObject,
} from '../../../protocol/json.js';
import { addTokens, toTokens, totalTokens } from '../../../protocol/tokens.js';

const REQUEST = 'api_req_started';
/** Each stands for several requests: those that a return to a checkpoint removed, or those of sub-agents. */
const SUMS = new Set<unknown>(['deleted_api_reqs', 'subagent_usage']);
const WORKING_FOLDER = /^# Current Working Directory \((.+)\) Files$/m;
const UNANSWERED = 'Cline logged no usage for some requests';

/** A task's `ui_messages.json`, which is what the editor showed, with its `task_metadata.json`. */
export function* taskEvents(entries: JsonObject[], metadata: JsonObject): Generator<AgentEvent> {
  const [first] = entries;
  const prompt = asString(reportOf(entries.find(({ say }) => say === REQUEST)).request) ?? '';
  const choices = asObjects(metadata.model_usage);
  let [total, usd, hasSums] = [toTokens(), 0, false];
  yield { type: 'conversation', ts: asTime(first?.ts), cwd: WORKING_FOLDER.exec(prompt)?.[1] };
  if (first?.say !== REQUEST) yield { type: 'goal', text: asString(first?.text) ?? '' };
  for (const entry of entries.filter(({ say }) => say === REQUEST || SUMS.has(say))) {
    const [ts, report] = [asTime(entry.ts), reportOf(entry)];
    const tokens = toTokens({
      input: asCount(report.tokensIn),
      cache_read: asCount(report.cacheReads),
      cache_write: asCount(report.cacheWrites),
      output: asCount(report.tokensOut),
    });
    const cost_usd = asAmount(report.cost) || undefined;
    const chosen = choices.findLast((choice) => asCount(choice.ts) <= asCount(ts)) ?? choices[0];
    const model = asString(asObject(entry.modelInfo)?.modelId ?? chosen?.model_id);
    total = addTokens(total, tokens);
    usd += cost_usd ?? 0;
    yield { type: 'conversation', ts, model };
    if (entry.say !== REQUEST) hasSums = true;
    else if (totalTokens(tokens) === 0) yield { type: 'gap', reason: UNANSWERED };
    else yield { type: 'usage', request: String(ts), ...tokens, cost_usd };
  }
  // As a total, it adds nothing for removed requests that an earlier import has counted.
  if (hasSums) yield { type: 'usage', scope: 'conversation', ...total, cost_usd: usd || undefined };
}

function reportOf(entry: JsonObject | undefined): JsonObject {
  return parseObject(asString(entry?.text) ?? '') ?? {};
}
