import type { ReactNode } from 'react';
import type { ReportRow } from '../../../../history/reports/types.js';
import type { Overview } from '../../api.js';
import { useApi } from '../data/use-api.js';
import type { Query } from '../data/use-route.js';
import { PERIODS } from '../parts/periods.js';
import { projectName, spaced } from '../parts/wording.js';

export const FILTERS = ['days', 'day', 'model', 'project', 'agent', 'waste'];

type Choices = [value: string, label: string][];

export function RunFilters({ query, change }: { query: URLSearchParams; change(changes: Query): void }): ReactNode {
  const { by, report } = useApi<Overview>('/api/overview').value ?? {};
  const named = (rows: ReportRow[] = []): Choices => rows.map(({ key }) => [key, key]);
  const projects = by?.project ?? [];
  const select = (name: string, label: string, unset: string, choices: Choices, also: Query = {}): ReactNode => {
    const value = query.get(name) ?? '';
    const isOffered = value === '' || choices.some(([known]) => known === value);
    return (
      <div>
        <label htmlFor={name}>{label}</label>
        <select id={name} value={value} onChange={({ target }) => change({ ...also, [name]: target.value })}>
          {[['', unset], ...choices, ...(isOffered ? [] : [[value, spaced(value)]])].map(([choice, text]) => (
            <option key={choice} value={choice}>
              {text}
            </option>
          ))}
        </select>
      </div>
    );
  };
  return (
    <div className="filters">
      {select('days', 'Period', query.has('day') ? 'One day' : 'All time', Object.entries(PERIODS), { day: '' })}
      <div>
        <label htmlFor="day">Day</label>
        <input
          id="day"
          type="date"
          max="9999-12-31"
          value={query.get('day') ?? ''}
          onChange={({ target }) => change({ day: target.value, days: '' })}
        />
      </div>
      {select('model', 'Model', 'Any', named(by?.model))}
      {select(
        'project',
        'Project',
        'Any',
        projects.map(({ key }) => [key, projectName(key, projects)]),
      )}
      {select('agent', 'Agent', 'Any', named(by?.agent))}
      {select('waste', 'Waste', 'Any or none', report?.waste.map(({ kind, title }) => [kind, title]) ?? [])}
      {select('sort', 'Order', 'Newest first', [['cost', 'Dearest first']])}
    </div>
  );
}
