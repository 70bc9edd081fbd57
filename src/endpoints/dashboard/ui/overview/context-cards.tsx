import type { ReactNode } from 'react';
import type { ContextCosts } from '../../api.js';
import { useApi } from '../data/use-api.js';
import { Card } from '../parts/layout.js';
import { Pending } from '../parts/notices.js';
import { Breakdown } from './breakdown.js';
import { TuningCard } from './tuning-card.js';

/** These have a route of their own, because they take longer than the rest of the page. */
export function ContextCards({ query }: { query: string }): ReactNode {
  const { value: costs, problem } = useApi<ContextCosts>(`/api/context${query}`);
  if (!costs) {
    return (
      <Card title="By part">
        <Pending problem={problem} />
      </Card>
    );
  }
  const parts = costs.parts.filter(({ share }) => share > 0).toSorted((a, b) => b.share - a.share);
  const tools = costs.tools.filter(({ key, label }) => key === label);
  if (parts.length === 0) return null;
  return (
    <>
      <Breakdown by="part" rows={parts} />
      <Breakdown by="tool" rows={tools} empty="No tool's results were recorded in this period." />
      <Breakdown by="MCP server" rows={costs.servers} empty="No MCP server was used in this period." />
      {costs.harnesses.map((advice) => (
        <TuningCard
          key={advice.harness}
          advice={advice}
          achieved={costs.achieved.filter(({ harness }) => harness === advice.harness)}
        />
      ))}
    </>
  );
}
