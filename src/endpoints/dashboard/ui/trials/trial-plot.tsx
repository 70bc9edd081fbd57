import { Chart, type ChartConfiguration, PointElement, ScatterController } from 'chart.js';
import type { ReactNode } from 'react';
import { formatPercent, formatUsd } from '../../../../system/text/units.js';
import type { ModelResult } from '../../../../tasks/trials/answer/answer.js';
import { type Point, pointsOf } from '../../../../tasks/trials/answer/wording.js';
import { ChartCanvas, type Palette } from '../parts/chart.js';

Chart.register(PointElement, ScatterController);

const RADIUS = 7;
const LINE_HEIGHT = 16;

/** Cost against solve rate, with a named point for each model whose cost is known. */
export function TrialPlot({ models }: { models: readonly ModelResult[] }): ReactNode {
  const points = pointsOf(models);
  if (points.length === 0) return <p className="empty">No model has a known cost, so there is no plot.</p>;
  return (
    <ChartCanvas
      label="Tasks solved, against the cost of a task. The table of models has the figures."
      configure={(palette) => configure(points, palette)}
    />
  );
}

function configure(points: readonly Point[], palette: Palette): ChartConfiguration<'scatter'> {
  const axis = (text: string, format: (value: number) => string) => ({
    min: 0,
    title: { display: true, text, color: palette('muted') },
    grid: { color: palette('line') },
    border: { display: false },
    ticks: { color: palette('muted'), maxTicksLimit: 6, callback: (value: string | number) => format(Number(value)) },
  });
  const describe = ({ model, rate, usd }: Point): string => `${model}: ${formatPercent(rate)} at ${formatUsd(usd)}`;
  const datasets = points.map((point) => ({
    label: describe(point),
    data: [{ x: point.usd, y: point.rate, name: point.model }],
    ...{ backgroundColor: palette('spend'), pointRadius: RADIUS, pointHoverRadius: RADIUS, clip: false as const },
  }));
  return {
    type: 'scatter',
    data: { datasets },
    options: {
      color: palette('text'),
      layout: { padding: { top: RADIUS, right: RADIUS } },
      scales: { x: axis('Cost of a task', formatUsd), y: { ...axis('Solved', formatPercent), max: 1 } },
      plugins: { tooltip: { displayColors: false, callbacks: { label: ({ dataset }) => dataset.label } } },
    },
    plugins: [{ id: 'names', afterDatasetsDraw: drawNames }],
  };
}

/** Each name stands on the side of its point that has more room, and gives way to the names before it. */
function drawNames(chart: Chart<'scatter'>): void {
  const { ctx, chartArea, data, options } = chart;
  const taken: { left: number; right: number; y: number }[] = [];
  ctx.save();
  Object.assign(ctx, { fillStyle: options.color, textBaseline: 'middle', font: `12px ${Chart.defaults.font.family}` });
  for (const [index, dataset] of data.datasets.entries()) {
    const [{ name }] = dataset.data as unknown as [{ name: string }];
    const { x = 0, y = 0 } = chart.getDatasetMeta(index).data[0] ?? {};
    const { width } = ctx.measureText(name);
    const left = x < (chartArea.left + chartArea.right) / 2 ? x + 2 * RADIUS : x - 2 * RADIUS - width;
    const box = { left, right: left + width, y };
    const step = y < (chartArea.top + chartArea.bottom) / 2 ? LINE_HEIGHT : -LINE_HEIGHT;
    while (
      taken.some((other) => other.left < box.right && box.left < other.right && Math.abs(other.y - box.y) < LINE_HEIGHT)
    )
      box.y += step;
    taken.push(box);
    ctx.fillText(name, left, box.y);
  }
  ctx.restore();
}
