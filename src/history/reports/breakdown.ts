import type { Database } from '../../store/database.js';
import type { PriceSources } from '../../supervisor/loop/price-events.js';
import { sum } from '../../tasks/learning/statistics.js';
import { attribute } from '../context/attribute.js';
import { threadsIn } from '../context/threads.js';
import { roundUsd, type Scope } from './period.js';
import { totalOf } from './totals.js';
import { type Breakdowns, PARTS, type Part, type ShareRow } from './types.js';

/** `mcp__github__search`, or `mcp_github_search`. */
const MCP_TOOL = /^mcp__(.+?)__|^mcp_([^_]+)_/;

/** The period's spend by what it paid for, and by tool. The parts add up to the total, and so do the tools. */
export function breakDown(db: Database, period: Scope, prices: PriceSources): Breakdowns {
  const [total, { parts, tools }] = db.transaction(
    () => [totalOf(db, period).cost, attribute(threadsIn(db, period, prices))] as const,
  )();
  const row = (key: string, label: string, usd: number): ShareRow => ({
    key,
    label,
    cost: total.usd === null ? total : { usd: roundUsd(usd), basis: 'estimated' },
    share: total.usd ? Number((usd / total.usd).toFixed(4)) || 0 : 0,
  });
  const dearestFirst = (sums: Map<string, number>): ShareRow[] =>
    [...sums].sort(([, a], [, b]) => b - a).map(([name, usd]) => row(name, name, usd));

  parts.delete('unattributed');
  const attributed = sum([...parts.values()]);
  parts.set('unattributed', (total.usd ?? 0) - attributed);
  const partRows = Object.entries(PARTS).map(([key, label]) => row(key, label, parts.get(key as Part) ?? 0));
  const servers = new Map<string, number>();
  for (const [tool, usd] of tools) {
    const [, twoBars, server = twoBars] = MCP_TOOL.exec(tool) ?? [];
    if (server !== undefined) servers.set(server, (servers.get(server) ?? 0) + usd);
  }
  const notOfTools = row('(not tools)', 'Not tool results', attributed - sum([...tools.values()]));
  return {
    parts: partRows,
    tools: [...dearestFirst(tools), notOfTools, ...partRows.slice(-1)],
    servers: dearestFirst(servers),
  };
}
