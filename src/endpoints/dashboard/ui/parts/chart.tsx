import {
  ArcElement,
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartConfiguration,
  type ChartOptions,
  DoughnutController,
  LinearScale,
  Tooltip,
} from 'chart.js';
import { type ReactNode, useEffect, useRef, useSyncExternalStore } from 'react';
import { formatUsd } from '../../../../system/text/units.js';

Chart.register(ArcElement, BarController, BarElement, CategoryScale, DoughnutController, LinearScale, Tooltip);
Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Object.assign(Chart.defaults.plugins.tooltip, { padding: 10, cornerRadius: 8, boxPadding: 4 });

const DARK = matchMedia('(prefers-color-scheme: dark)');

/** The value of one of the style sheet's variables, which a canvas cannot use by name. */
export type Palette = (name: string) => string;

interface ChartProps<Type extends 'bar' | 'doughnut' | 'scatter'> {
  /** What a reader who cannot see it is told. The figures belong in a table beside it. */
  label: string;
  configure(palette: Palette): ChartConfiguration<Type>;
}

export function ChartCanvas<Type extends 'bar' | 'doughnut' | 'scatter'>({
  label,
  configure,
}: ChartProps<Type>): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const chart = useRef<Chart<Type>>(undefined);
  useSyncExternalStore(onSchemeChange, () => DARK.matches);

  useEffect(() => {
    if (!canvas.current) return;
    const style = getComputedStyle(canvas.current);
    Chart.defaults.font.family = style.fontFamily;
    const config = configure((name) => style.getPropertyValue(`--${name}`).trim());
    if (chart.current) Object.assign(chart.current, { data: config.data, options: config.options }).update();
    else chart.current = new Chart(canvas.current, config);
  });
  useEffect(() => () => chart.current?.destroy(), []);

  return (
    <div className="chart">
      <canvas ref={canvas} role="img" aria-label={label} />
    </div>
  );
}

/** The axes of a bar chart of dollars. */
export function dollarScales(palette: Palette): ChartOptions<'bar'>['scales'] {
  const ticks = { color: palette('muted'), padding: 6 };
  return {
    x: {
      stacked: true,
      grid: { display: false },
      border: { display: false },
      ticks: { ...ticks, maxRotation: 0, autoSkipPadding: 28 },
    },
    y: {
      stacked: true,
      min: 0,
      grid: { color: palette('line'), drawTicks: false },
      border: { display: false },
      ticks: { ...ticks, maxTicksLimit: 6, callback: (usd) => formatUsd(Number(usd)).replace(/\.00$/, '') },
    },
  };
}

function onSchemeChange(notify: () => void): () => void {
  DARK.addEventListener('change', notify);
  return () => DARK.removeEventListener('change', notify);
}
