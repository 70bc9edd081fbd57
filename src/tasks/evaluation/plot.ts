import { plainLine } from '../../system/text/plain-text.js';
import { formatPercent, formatUsd, plural } from '../../system/text/units.js';
import { formatRate } from '../learning/rates.js';
import { STRATEGY_LABELS } from './describe.js';
import type { OutcomesReport, Strategy, StrategyName } from './outcomes-benchmark.js';

const [WIDTH, HEIGHT] = [860, 480];
const AREA = { left: 64, right: 580, top: 70, bottom: 420 };
const LEGEND = { left: 604, lineHeight: 40 };
/** Where a free strategy is drawn, since the cost axis is logarithmic. */
const LEAST_USD = 1e-4;
const GREY = '#9aa3ad';
/** Okabe and Ito's colours, which differ for colour-blind readers too. */
const COLOURS: Record<StrategyName, string> = {
  fitted_ladder: '#0072b2',
  given_ladder: '#56b4e9',
  learned_policy: '#009e73',
  always_top: '#d55e00',
  cheapest_matching: '#e69f00',
  always_cheapest: '#cc79a7',
  random_mix: '#59636e',
  oracle: '#000000',
};

interface Axis {
  ticks: number[];
  place(value: number): number;
}

/** Cost against solve rate, at the false-pass rate nearest to 10%, as a self-contained SVG. */
export function plotOutcomes(report: OutcomesReport): string {
  const distance = ({ false_pass }: OutcomesReport['results'][number]): number => Math.abs(false_pass - 0.1);
  const { false_pass, strategies } = report.results.reduce((best, next) =>
    distance(next) < distance(best) ? next : best,
  );
  const { models } = report;
  const x = costAxis([...models.map((m) => m.cost_usd), ...strategies.flatMap(({ cost_usd: c }) => [c.low, c.high])]);
  const y = rateAxis([
    ...models.map((m) => m.solve_rate),
    ...strategies.flatMap(({ solve_rate: r }) => [r.low, r.high]),
  ]);
  const title = `${report.simulated ? 'Simulated cost' : 'Cost'} against solve rate`;
  const size = `${plural(report.tasks, 'task')}, ${plural(models.length, 'model')}`;
  const subtitle = `${size}, a simulated verifier that passes ${formatPercent(false_pass)} of failures. Bars are 95% intervals.`;
  const lastLine = legendLine(strategies.length);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" font-family="sans-serif" font-size="12">`,
    `<title>${title}</title><rect width="${WIDTH}" height="${HEIGHT}" fill="#fff"/>`,
    text(AREA.left, 28, title, 'font-size="17" font-weight="bold"'),
    text(AREA.left, 48, subtitle),
    ...grid(x, y),
    ...models.map((m) => dot(x.place(m.cost_usd), y.place(m.solve_rate), 3, GREY, m.model)),
    ...strategies.toReversed().flatMap((strategy) => marker(strategy, x, y)),
    ...strategies.flatMap(legendEntry),
    dot(LEGEND.left + 6, lastLine - 4, 3, GREY, 'one model alone'),
    text(LEGEND.left + 20, lastLine, 'one model alone'),
    '</svg>\n',
  ].join('\n');
}

function costAxis(costs: number[]): Axis {
  const logOf = (usd: number): number => Math.log10(Math.max(LEAST_USD, usd));
  const [low, high] = [Math.min(...costs.map(logOf)) - 0.1, Math.max(...costs.map(logOf)) + 0.1];
  const ticks: number[] = [];
  for (let power = Math.floor(low); power <= high; power += 1) {
    ticks.push(...(high - low > 3 ? [1] : [1, 2, 5]).map((digit) => digit * 10 ** power));
  }
  return {
    ticks: ticks.filter((tick) => Math.log10(tick) >= low && Math.log10(tick) <= high),
    place: (usd) => AREA.left + ((logOf(usd) - low) / (high - low)) * (AREA.right - AREA.left),
  };
}

function rateAxis(rates: number[]): Axis {
  const low = Math.min(9, Math.floor(Math.min(...rates) * 10));
  const high = Math.max(low + 1, Math.min(10, Math.ceil(Math.max(...rates) * 10)));
  return {
    ticks: Array.from({ length: high - low + 1 }, (_, step) => (low + step) / 10),
    place: (rate) => AREA.bottom - ((rate * 10 - low) / (high - low)) * (AREA.bottom - AREA.top),
  };
}

function grid(x: Axis, y: Axis): string[] {
  const { left, right, top, bottom } = AREA;
  const centred = 'text-anchor="middle"';
  return [
    ...x.ticks.flatMap((tick) => [
      line(x.place(tick), top, x.place(tick), bottom, '#e6e9ec'),
      text(x.place(tick), bottom + 18, formatUsd(tick), centred),
    ]),
    ...y.ticks.flatMap((tick) => [
      line(left, y.place(tick), right, y.place(tick), '#e6e9ec'),
      text(left - 8, y.place(tick) + 4, formatPercent(tick), 'text-anchor="end"'),
    ]),
    text((left + right) / 2, bottom + 42, 'Cost of a task (logarithmic)', centred),
    text(-(top + bottom) / 2, 18, 'Tasks solved', `${centred} transform="rotate(-90)"`),
  ];
}

function marker({ name, controlled, cost_usd: cost, solve_rate: rate }: Strategy, x: Axis, y: Axis): string[] {
  const [cx, cy, colour] = [x.place(cost.mean), y.place(rate.mean), COLOURS[name]];
  return [
    line(x.place(cost.low), cy, x.place(cost.high), cy, colour),
    line(cx, y.place(rate.low), cx, y.place(rate.high), colour),
    dot(cx, cy, controlled ? 7 : 5, colour, STRATEGY_LABELS[name]),
  ];
}

function legendEntry({ name, controlled, cost_usd, solve_rate }: Strategy, place: number): string[] {
  const top = legendLine(place);
  const figures = `${formatRate(solve_rate.mean)} solved at ${formatUsd(cost_usd.mean)}`;
  return [
    dot(LEGEND.left + 6, top - 4, controlled ? 7 : 5, COLOURS[name], STRATEGY_LABELS[name]),
    text(LEGEND.left + 20, top, STRATEGY_LABELS[name], 'font-weight="bold"'),
    text(LEGEND.left + 20, top + 16, figures),
  ];
}

function legendLine(place: number): number {
  return AREA.top + 10 + place * LEGEND.lineHeight;
}

function line(x1: number, y1: number, x2: number, y2: number, colour: string): string {
  return `<path d="M${x1.toFixed(1)} ${y1.toFixed(1)}L${x2.toFixed(1)} ${y2.toFixed(1)}" stroke="${colour}"/>`;
}

function dot(x: number, y: number, radius: number, colour: string, name: string): string {
  const place = `cx="${x.toFixed(1)}" cy="${y.toFixed(1)}"`;
  return `<circle ${place} r="${radius}" fill="${colour}"><title>${escaped(name)}</title></circle>`;
}

function text(x: number, y: number, content: string, attributes = ''): string {
  return `<text x="${x.toFixed(1)}" y="${y.toFixed(1)}" fill="#1f2328" ${attributes}>${escaped(content)}</text>`;
}

function escaped(content: string): string {
  return plainLine(content).replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
