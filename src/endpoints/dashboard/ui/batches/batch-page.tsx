import type { ReactNode } from 'react';
import { formatCost, formatDuration, formatUsd, plural } from '../../../../system/text/units.js';
import type { BatchDetail, StageNode } from '../../api.js';
import { runLink } from '../data/use-route.js';
import { Badge } from '../parts/badge.js';
import { Card, Facts, Figure, PageHead } from '../parts/layout.js';
import { Notes } from '../parts/notices.js';
import { StageGraph } from './stage-graph.js';

export function BatchPage(detail: BatchDetail): ReactNode {
  const { batch, goal, workflow, project, status, stop_reason, cost, cap_usd, stages } = detail;
  const about = [workflow && `Workflow ${workflow}`, project, batch].filter(Boolean).join(' · ');
  const passed = stages.filter(({ state }) => state === 'passed').length;
  return (
    <>
      <PageHead title={goal ?? `A batch of ${plural(stages.length, 'stage')}`} about={about}>
        <Badge word={status} detail={stop_reason} />
      </PageHead>
      <dl className="figures">
        <Figure label="Cost" value={formatCost(cost)}>
          {cap_usd !== undefined && `of a cap of ${formatUsd(cap_usd)}`}
        </Figure>
        <Figure label="Stages passed" value={`${passed} of ${stages.length}`} />
        <Figure label="Working time" value={formatDuration(detail.duration_ms)} />
      </dl>
      <Notes notes={detail.notes} />
      {stages.some(({ depth }) => depth > 0) && (
        <Card title="Graph">
          <StageGraph stages={stages} />
        </Card>
      )}
      <Card title="Stages">
        <ol className="attempts">
          {stages.map((stage) => (
            <StageResult key={stage.name} {...stage} />
          ))}
        </ol>
      </Card>
    </>
  );
}

function StageResult({ name, run, goal, result, proof, cost, branch, words }: StageNode): ReactNode {
  return (
    <li>
      <div className="attempt-head">
        <h3>{run ? <a href={runLink(run)}>{name}</a> : name}</h3>
        <Badge word={result} />
        <span className="muted small number">{cost && formatCost(cost)}</span>
      </div>
      <Facts facts={{ Work: goal, Proof: proof, Branch: branch && <code>{branch}</code>, Remarks: words }} />
    </li>
  );
}
