import { stringify } from 'csv-stringify/sync';
import { plainLine } from '../../system/text/plain-text.js';
import { formatTable } from '../../system/text/table.js';
import { wrapped } from '../../system/text/wrap.js';
import { type Section, sectionsOf } from './tables.js';
import { type AnyReport, type Grouping, isBreakdown } from './types.js';

const LEGEND = '~ is an estimate, ≥ a lower bound.';
const CSV_DETAILS: Partial<Record<Grouping, string[]>> = {
  run: ['label', 'date', 'model', 'project'],
  block: ['agent'],
};

/** Each gives the whole text, without its last line break. */
export const FORMATS = {
  table: toTerminal,
  json: (report: AnyReport): string => JSON.stringify(report),
  csv: toCsv,
  markdown: toMarkdown,
};

function toTerminal(report: AnyReport): string {
  const show = ({ title, columns, rows, remarks }: Section): string => {
    const cells = columns.map((column, index) => {
      return { ...column, title: column.title.toUpperCase(), cell: (row: string[]) => row[index] ?? '' };
    });
    return [
      wrapped(plainLine(title)),
      formatTable(cells, rows),
      ...remarks.map((remark) => wrapped(`  ${remark}`)),
    ].join('\n');
  };
  return [...sectionsOf(report).map(show), wrapped([LEGEND, ...report.notes].map(plainLine).join('\n'))].join('\n\n');
}

function toMarkdown(report: AnyReport): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const list = (items: string[]): string => items.map((item) => `- ${asMarkdownText(item)}`).join('\n');
  const show = ({ title, columns, rows, remarks }: Section): string[] => [
    `### ${asMarkdownText(title)}`,
    [
      line(columns.map((column) => column.title)),
      line(columns.map(({ align }) => (align ? '---:' : '---'))),
      ...rows.map((row) => line(row.map(asMarkdownText))),
    ].join('\n'),
    list(remarks),
  ];
  return [...sectionsOf(report).flatMap(show), list([LEGEND, ...report.notes])].filter(Boolean).join('\n\n');
}

/** Also breaks what a code host would turn into a link or a mention by itself. */
function asMarkdownText(text: string): string {
  return plainLine(text)
    .replace(/[&<>]/g, (sign) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[sign] ?? sign)
    .replace(/[\\`*_[\]|~$!#]/g, '\\$&')
    .replace(/:(?=\/\/)|@(?=\w)|\bwww(?=\.)/gi, '$&&#8203;');
}

/** One row a group and no total, so that a column can be summed. An unknown cost is an empty cell. */
function toCsv(report: AnyReport): string {
  if (isBreakdown(report)) {
    const shares = report.rows.map(({ key, cost, share }) => ({ [report.by]: key, ...cost, share }));
    return csvOf(shares, [report.by, 'usd', 'basis', 'share']);
  }
  const { by, rows } = report;
  const counts = ['runs', 'requests', 'input', 'cache_read', 'cache_write', 'output', 'reasoning'];
  const columns = [by, ...counts, 'usd', 'basis', 'waste_usd', ...(CSV_DETAILS[by] ?? [])];
  const records = rows.map(({ key, tokens, cost, ...rest }) => ({ ...rest, ...tokens, ...cost, [by]: key }));
  return csvOf(records, columns);
}

export function csvOf(records: object[], columns: string[]): string {
  return stringify(records, {
    header: true,
    columns,
    escape_formulas: true,
    cast: { string: (text) => plainLine(text) },
  }).trimEnd();
}
