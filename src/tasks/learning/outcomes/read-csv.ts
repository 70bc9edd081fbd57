import { parse } from 'csv-parse/sync';
import { overLimit } from '../../../../protocol/json-size.js';
import { messageOf, SetupError } from '../../../system/setup-error.js';
import { plainLine } from '../../../system/text/plain-text.js';
import { dollarsReader } from './dollar-cells.js';
import type { OutcomeRow } from './outcome.js';

const COLUMNS = ['task_id', 'model', 'resolved', 'cost_usd'] as const;
const DELIMITERS = [',', ';', '\t', '|'];
const TITLE_ROWS = 50;
const YES = ['true', 'yes', '1', 'y', 't', '1.0', '1,0'];
const NO = ['false', 'no', '0', 'n', 'f', '0.0', '0,0'];
const SHOWN_LENGTH = 60;
const MAX_ROW_LENGTH = 100_000;
const MAX_CELLS = 4_000_000;
const MAX_MODELS = 200;
const MAX_PAIRS = 500_000;

type Column = (typeof COLUMNS)[number];

interface Header {
  delimiter: string;
  /** From 1, as an editor counts. */
  row: number;
  names: string[];
}

/** Reads outcomes as people and spreadsheets save them. Every error names `file`, the row and the cause. */
export function parseOutcomes(text: string, file: string): OutcomeRow[] {
  const lines = text.split(/\r\n|\r|\n/);
  const long = lines.findIndex((line) => line.length > MAX_ROW_LENGTH);
  if (long >= 0) throw new SetupError(`${file}: row ${long + 1}: ${overLimit(MAX_ROW_LENGTH, 'characters')}`);
  const header = findHeader(lines, file);
  const records = recordsBelow(header, lines, file);
  if (records.length === 0) throw new SetupError(`${file}: there are no rows below the header in row ${header.row}`);
  const cellOf = (cells: string[], column: Column): string => cells[header.names.indexOf(keyOf(column))] ?? '';
  const readDollars = dollarsReader(
    records.map(({ cells }) => cellOf(cells, 'cost_usd')),
    header.delimiter,
  );
  const [taskNamed, modelNamed] = [firstSpelling(), firstSpelling()];

  const rows = records.map(({ row, cells }) => {
    const read = <Value>(column: Column, expected: string, convert: (cell: string) => Value | undefined): Value => {
      const cell = cellOf(cells, column);
      const value = cell === '' ? undefined : convert(cell);
      if (value !== undefined) return value;
      const found = cell === '' ? 'but it is empty' : `not "${plainLine(cell).slice(0, SHOWN_LENGTH)}"`;
      throw new SetupError(`${file}: row ${row}: ${column}: expected ${expected}, ${found}`);
    };
    if (cells.slice(header.names.length).some((cell) => cell !== '')) {
      const problem = `it has ${cells.length} cells, but the header has ${header.names.length}`;
      throw new SetupError(`${file}: row ${row}: ${problem}; quote a cell that holds "${header.delimiter}"`);
    }
    return {
      task_id: read('task_id', 'an ID', taskNamed),
      model: read('model', 'a name', modelNamed),
      resolved: read('resolved', 'true, yes, 1, false, no or 0', truthOf),
      cost_usd: read('cost_usd', readDollars.expected, readDollars.read),
    };
  });
  checkTableSize(rows, file);
  return rows;
}

/** Every task gets a cell for every model, whether or not that model tried it. */
function checkTableSize(rows: readonly OutcomeRow[], file: string): void {
  const models = new Set(rows.map((row) => row.model)).size;
  const tasks = new Set(rows.map((row) => row.task_id)).size;
  if (models > MAX_MODELS) throw new SetupError(`${file}: ${overLimit(MAX_MODELS, 'models')}`);
  if (models * tasks > MAX_PAIRS)
    throw new SetupError(`${file}: ${overLimit(MAX_PAIRS, 'pairs of a task and a model')}`);
}

/** The early row, under any delimiter, that names most of the columns. */
function findHeader(lines: string[], file: string): Header {
  const missing = ({ names }: Header): Column[] => COLUMNS.filter((column) => !names.includes(keyOf(column)));
  const [best] = lines
    .slice(0, TITLE_ROWS)
    .flatMap((line, index) =>
      DELIMITERS.map((delimiter) => ({ delimiter, row: index + 1, names: namesIn(line, delimiter) })),
    )
    .sort((a, b) => missing(a).length - missing(b).length);
  if (best === undefined || missing(best).length === COLUMNS.length) {
    throw new SetupError(`${file}: row 1: there is no header with the columns ${COLUMNS.join(', ')}`);
  }
  const where = `${file}: row ${best.row}: the header`;
  if (missing(best).length > 0) throw new SetupError(`${where} has no column ${missing(best).join(' or ')}`);
  const doubled = COLUMNS.find((column) => best.names.filter((name) => name === keyOf(column)).length > 1);
  if (doubled) throw new SetupError(`${where} has the column ${doubled} twice`);
  return best;
}

function namesIn(line: string, delimiter: string): string[] {
  const options = { delimiter, relax_quotes: true, skip_records_with_error: true };
  return (parse(line, options)[0] ?? []).map(keyOf);
}

/** `Task ID` and `Cost (USD)` name the same columns as `task_id` and `cost_usd`. */
function keyOf(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

function recordsBelow(header: Header, lines: string[], file: string): { row: number; cells: string[] }[] {
  // Blank lines stand in for the title, so that the parser counts rows as the file does.
  const body = '\n'.repeat(header.row) + lines.slice(header.row).join('\n');
  const records: { row: number; cells: string[] }[] = [];
  let cellCount = 0;
  const keep = (record: string[], { lines: row }: { lines: number }): undefined => {
    cellCount += record.length;
    if (cellCount > MAX_CELLS) throw new RangeError(overLimit(MAX_CELLS, 'cells'));
    const cells = record.map((cell) => cell.trim());
    const isHeader = header.names.every((name, place) => keyOf(cells[place] ?? '') === name);
    if (!isHeader && cells.some((cell) => cell !== '')) records.push({ row, cells });
  };
  try {
    const options = {
      delimiter: header.delimiter,
      trim: true,
      relax_column_count: true,
      relax_quotes: true,
    };
    parse(body, { ...options, record_delimiter: '\n', skip_empty_lines: true, on_record: keep });
    return records;
  } catch (error) {
    throw new SetupError(`${file}: ${plainLine(messageOf(error))}`);
  }
}

function truthOf(cell: string): boolean | undefined {
  const word = cell.toLowerCase();
  return YES.includes(word) ? true : NO.includes(word) ? false : undefined;
}

/** Names that differ only in letter case, spacing or Unicode form are one name. */
function firstSpelling(): (name: string) => string {
  const spellings = new Map<string, string>();
  return (name) => {
    const key = plainLine(name).normalize('NFKC').toLowerCase();
    if (!spellings.has(key)) spellings.set(key, name);
    return spellings.get(key) ?? name;
  };
}
