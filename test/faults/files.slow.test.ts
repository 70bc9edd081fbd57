import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { parseSettings } from '../../src/settings/settings-file.js';
import { SetupError } from '../../src/system/setup-error.js';
import { parseOutcomes } from '../../src/tasks/learning/outcomes/read-csv.js';
import { ROOT } from '../support/aac.js';
import { dice, PATIENT, ROUNDS } from './effort.js';
import { mutateText, mutateValue } from './mutate.js';

const INPUTS = 8000 * ROUNDS;
const SETTINGS = [...readFileSync(join(ROOT, 'docs/settings.md'), 'utf8').matchAll(/```yaml\n(.*?)```/gs)].map(
  ([, text]) => text,
);
const TABLES = [
  'task_id,model,resolved,cost_usd\na,small,1,0.25\na,large,true,1.5\n"b,2",small,no,0\n',
  '\ufeffOutcomes\r\nTask_ID;Model;Resolved;Cost_USD\r\na;small;yes;0,25\r\nb;small;0;1.234,50\r\n',
];

/** What was read, or nothing when it was refused with a message that names the file. */
async function readOrRefused<T>(file: string, read: () => T | Promise<T>) {
  try {
    return await read();
  } catch (error) {
    if (error instanceof SetupError && error.message.includes(file)) return undefined;
    throw error;
  }
}

test('reads damaged settings to sane limits, or refuses them by name', PATIENT, async () => {
  const roll = dice();
  const values = SETTINGS.map((text) => parse(text));
  let accepted = 0;
  for (let round = 0; round < INPUTS; round += 1) {
    const text =
      round % 2 ? mutateText(roll.pick(SETTINGS), roll) : JSON.stringify(mutateValue(roll.pick(values), roll));
    const file = await readOrRefused('aac.yaml', async () => parseSettings(text, 'aac.yaml'));
    const amounts = Object.values({ ...file?.parsed.limits, ...file?.parsed.runtime }).filter(
      (value) => typeof value === 'number',
    );
    expect(
      amounts.every((amount) => amount >= 0 && Number.isFinite(amount)),
      text,
    ).toBe(true);
    if (file) accepted += 1;
  }
  expect(accepted).toBeGreaterThan(INPUTS / 20);
});

test('refuses settings whose aliases would expand without end', async () => {
  const levels = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`);
  for (const text of [
    ['k0: &a0 [x]', ...levels].join('\n'),
    'limits: &self {max_cost: *self}',
    'models: &self [*self]',
  ]) {
    expect(await readOrRefused('aac.yaml', async () => parseSettings(text, 'aac.yaml'))).toBeUndefined();
  }
});

test('reads damaged tables of outcomes to sane rows, or refuses them by name', PATIENT, async () => {
  const roll = dice();
  let accepted = 0;
  for (let round = 0; round < INPUTS; round += 1) {
    const text = mutateText(roll.pick(TABLES), roll);
    const rows = await readOrRefused('outcomes.csv', () => parseOutcomes(text, 'outcomes.csv'));
    expect(rows?.every((row) => row.cost_usd >= 0 && Number.isFinite(row.cost_usd)) ?? true, text).toBe(true);
    if (rows) accepted += 1;
  }
  expect(accepted).toBeGreaterThan(INPUTS / 20);
});
