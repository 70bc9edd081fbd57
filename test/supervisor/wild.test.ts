import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { summarySchema } from '../../protocol/summary.js';
import { parseLines, SHARED, sandbox } from '../support/aac.js';

const WILD = join(SHARED, 'data/wild');

test.skipIf(!existsSync(WILD))('replays streams from other projects with no fault, counting every line', async () => {
  const files = readdirSync(WILD)
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(WILD, name));
  const { stdout, exitCode } = await sandbox().run(['replay', ...files, '--json']);
  expect(exitCode).toBe(0);
  const summaries = parseLines(stdout).map((line) => summarySchema.parse(line));
  const lineCount = (file: string) =>
    readFileSync(file, 'utf8')
      .split('\n')
      .filter((line) => line.trim()).length;
  expect(summaries.map(({ lines }) => lines.total)).toEqual(files.map(lineCount));
  expect(summaries.flatMap(({ warnings }) => warnings ?? [])).toEqual([]);
});
