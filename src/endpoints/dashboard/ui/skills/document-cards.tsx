import type { ReactNode } from 'react';
import type { Manifest, Operation, StackPlan } from '../../../../setup/stack/schemas.js';
import { formatCount, plural } from '../../../../system/text/units.js';
import { Badge } from '../parts/badge.js';
import { Card, Facts } from '../parts/layout.js';
import { type Column, Table } from '../parts/table.js';

const FILE_COLUMNS: Column<Operation['files'][number]>[] = [
  { title: 'File', cell: ({ path }) => path },
  { title: 'SHA-256', kind: 'wide', cell: ({ sha256 }) => sha256 && <code>{sha256}</code> },
  { title: 'Bytes', kind: 'number', cell: ({ bytes }) => (bytes === null ? 'deleted' : formatCount(bytes)) },
];

export function PlanCard({ plan: { digest, operations, tokens_per_request } }: { plan: StackPlan }): ReactNode {
  return (
    <Card
      title="Plan"
      aside={`${plural(operations.length, 'change')} · ~${formatCount(tokens_per_request)} tokens a request`}
    >
      <Facts facts={{ 'Digest, as the document states it': <code>{digest}</code> }} />
      {operations.length === 0 && <p className="empty">It changes nothing.</p>}
      <ul className="attempts">
        {operations.map(({ action, skill, target, folder, files }, index) => (
          <li key={index}>
            <div className="attempt-head">
              <h3>
                {skill} <span className="muted">for {target}</span>
              </h3>
              <Badge word={action} />
            </div>
            <details>
              <summary>
                {plural(files.length, 'file')} in <code>{folder}</code>
              </summary>
              <Table label={`Files of ${skill}`} columns={FILE_COLUMNS} rows={files} keyOf={({ path }) => path} />
            </details>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function ManifestCard({ manifest }: { manifest: Manifest }): ReactNode {
  const { catalog, targets, scope, goals, policy, skills } = manifest;
  return (
    <Card title="Manifest" aside={plural(skills.length, 'skill')}>
      <Facts
        facts={{
          Targets: targets.join(', '),
          Scope: scope,
          'Allowed risk': policy.allowed_risk.join(', ') || 'nothing',
          'Token budget': policy.token_budget === undefined ? 'none' : formatCount(policy.token_budget),
          Catalog: catalog.path,
          'Catalog digest': <code>{catalog.digest}</code>,
        }}
      />
      <Chips title="Goals" items={goals} />
      <Chips title="Skills" items={skills} />
    </Card>
  );
}

function Chips({ title, items }: { title: string; items: readonly string[] }): ReactNode {
  return (
    <>
      <h3>{title}</h3>
      <ul className="chips" aria-label={title}>
        {items.length === 0 && <li className="muted">none</li>}
        {[...new Set(items)].map((item) => (
          <li key={item}>{item}</li>
        ))}
      </ul>
    </>
  );
}
