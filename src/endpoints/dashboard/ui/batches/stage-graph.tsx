import type { ReactNode } from 'react';
import { formatCost } from '../../../../system/text/units.js';
import type { StageNode } from '../../api.js';
import { runLink } from '../data/use-route.js';

/** In pixels. */
const [WIDTH, HEIGHT, ACROSS, DOWN] = [208, 84, 56, 16];

interface Place {
  left: number;
  top: number;
}

/** Each stage stands to the right of all that it needs, with a line from each. */
export function StageGraph({ stages }: { stages: readonly StageNode[] }): ReactNode {
  const counts: number[] = [];
  const places = new Map(
    stages.map(({ name, depth }) => {
      const row = counts[depth] ?? 0;
      counts[depth] = row + 1;
      return [name, { left: depth * (WIDTH + ACROSS), top: row * (HEIGHT + DOWN) }];
    }),
  );
  const size = {
    width: counts.length * (WIDTH + ACROSS) - ACROSS,
    height: Math.max(...counts) * (HEIGHT + DOWN),
  };
  const edge = (need: string, name: string): ReactNode => {
    const [from, to] = [places.get(need), places.get(name)];
    return from && to && <path key={`${need} ${name}`} d={lineBetween(from, to)} />;
  };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <figure className="stage-graph" tabIndex={0} aria-label="Graph of the stages">
      <svg {...size} aria-hidden="true">
        {stages.flatMap(({ name, needs }) => needs.map((need) => edge(need, name)))}
      </svg>
      <ol>
        {stages.map(({ name, run, state, result, after, cost }) => (
          <li key={name} className={state} style={{ ...places.get(name), width: WIDTH, height: HEIGHT }}>
            <strong title={name}>{run ? <a href={runLink(run)}>{name}</a> : name}</strong>
            <span className="small number">{cost && formatCost(cost)}</span>
            <span className="small state">{result}</span>
            <span className="small muted" title={after}>
              {after}
            </span>
          </li>
        ))}
      </ol>
    </figure>
  );
}

/** A line that passes a column runs between two rows, where no stage hides it. */
function lineBetween(from: Place, to: Place): string {
  const [x, y, end] = [from.left + WIDTH, from.top + HEIGHT / 2, to.top + HEIGHT / 2];
  const bend = (left: number, a: number, b: number): string =>
    `C${left + ACROSS / 2} ${a} ${left + ACROSS / 2} ${b} ${left + ACROSS} ${b}`;
  if (to.left - x === ACROSS) return `M${x} ${y} ${bend(x, y, end)}`;
  const lane = from.top + HEIGHT + DOWN / 2;
  return `M${x} ${y} ${bend(x, y, lane)} H${to.left - ACROSS} ${bend(to.left - ACROSS, lane, end)}`;
}
