import type { ToolOffer } from '../../../protocol/capabilities.js';
import type { Settings } from '../../settings/schema.js';
import type { Database } from '../../store/database.js';
import { latestEvents } from './seen.js';

export interface KnownTool {
  id: string;
  /** `settings`, or the agent whose latest run offered or called it. */
  source: string;
  kind: 'deterministic' | 'tool' | 'subagent';
  capabilities: readonly string[];
  permitted: boolean;
}

/** The tools and sub-agents in the settings, then those of each agent's latest run. */
export function knownTools(settings: Settings, db: Database): KnownTool[] {
  const forbidden = [...settings.tools, ...settings.subagents].filter(({ permitted }) => permitted === false);
  const known = new Map<string, KnownTool>();
  const add = (source: string, offers: readonly ToolOffer[] = [], kind: KnownTool['kind'] = 'tool'): void => {
    for (const { id, deterministic, capabilities = [], permitted: isOffered = true } of offers) {
      const key = `${source} ${id}`;
      const permitted = isOffered && !forbidden.some((resource) => resource.id === id);
      if (known.has(key)) continue;
      known.set(key, { id, source, kind: deterministic ? 'deterministic' : kind, capabilities, permitted });
    }
  };
  add('settings', settings.tools);
  add('settings', settings.subagents, 'subagent');
  for (const { agent, event } of latestEvents(db, 'hello')) {
    const { allow, deny } = event.permissions ?? {};
    const judged = (offer: ToolOffer): ToolOffer =>
      deny?.includes(offer.id) || allow?.includes(offer.id) === false ? { ...offer, permitted: false } : offer;
    add(agent, event.tools?.map(judged));
    add(agent, event.subagents?.map(judged), 'subagent');
  }
  for (const { agent, event } of latestEvents(db, 'tool')) add(agent, [{ id: event.name }]);
  return [...known.values()];
}
