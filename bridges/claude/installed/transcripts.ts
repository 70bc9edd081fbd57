import type { AgentEvent } from '../../../protocol/events.js';
import type { HookHost } from '../../../protocol/hooks.js';
import { asAmount, asString, type JsonObject } from '../../../protocol/json.js';
import { ofThisRun } from '../../kit/command-hooks.js';
import { Decoder } from '../decode/decoder.js';
import type { Report } from '../decode/requests.js';
import { subagentLogs } from '../folders.js';

const TITLE_GAP = "Claude Code's transcript has no usage for the request that titles a session";

export interface TranscriptMemory {
  subagents: Set<string>;
  latest?: Map<string, Report>;
  /** Claude Code's own figure for the session: the latest, and the one when this run began, if that is known. */
  usd?: number;
  carriedUsd?: number;
}

type Host = HookHost<TranscriptMemory>;

/** Returns whether the transcript has gained the last reply of a turn. */
export function readUsage(payload: JsonObject, host: Host): boolean {
  const transcript = asString(payload.transcript_path);
  if (!transcript) return false;
  const logs = [...subagentLogs(transcript, host.since), transcript].map((path) => host.readLog(path));
  const events = logs.flatMap(({ lines, isFirst }) =>
    isFirst ? ofThisRun(decode(lines, host), host) : decode(lines, host),
  );
  for (const event of events) {
    // The tokens of a closing total would bring in what a resumed session spent before this run.
    if (event.type !== 'usage' || event.scope !== undefined) continue;
    if (event.account) meet(event.conversation, host);
    host.emit(event);
  }
  const closing = logs.at(-1)?.lines.findLast(({ type }) => type === 'cost-state');
  takeOwnFigure(closing?.hasUnknownModelCost ? undefined : asAmount(closing?.totalCostUSD), host);
  return events.some(({ type }) => type === 'end');
}

export function meet(agent: string | undefined, { memory, place, emit }: Host): void {
  if (agent === undefined || memory.subagents.has(agent)) return;
  memory.subagents.add(agent);
  emit({ type: 'conversation', conversation: agent, parent: place.session });
}

function decode(lines: JsonObject[], host: Host): AgentEvent[] {
  const events: AgentEvent[] = [];
  host.memory.latest ??= new Map();
  const decoder = new Decoder((event) => void events.push(event), undefined, host.memory.latest);
  for (const line of lines) decoder.decode(line);
  if (lines.some(({ type }) => type === 'ai-title')) host.emit({ type: 'gap', reason: TITLE_GAP });
  return events;
}

/**
 * What the figure has grown by in this run replaces the estimate. Within a turn it may be a request ahead of the
 * transcript or behind it, and for another vendor's model it is only a guess.
 */
function takeOwnFigure(logged: number | undefined, { memory, isNewRun, place, statedUsd, emit }: Host): void {
  const requests = [...(memory.latest?.values() ?? [])];
  const usd = Math.max(logged ?? 0, statedUsd ?? 0);
  if (isNewRun) memory.carriedUsd = place.moment === 'prompt' && (usd > 0 || requests.length === 0) ? usd : undefined;
  const isNews = usd > Math.max(memory.usd ?? 0, memory.carriedUsd ?? usd);
  if (!isNews || place.moment === 'work' || !requests.every(({ model }) => model?.includes('claude'))) return;
  memory.usd = usd;
  emit({ type: 'usage', scope: 'run', cost_usd: usd - (memory.carriedUsd ?? 0) });
}
