import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { goalKey, isSameGoal } from '../../../src/store/experience/matching/same-goal.js';
import { redact } from '../../../src/system/redaction/redact.js';
import { SHARED } from '../../support/aac.js';

const matches = (a: string, b: string) => goalKey(a) === goalKey(b) && isSameGoal(redact(a), redact(b));

test.each([
  ['Fix the failing test', 'fix the failing test.'],
  ['Fix the failing test', '  Fix\tthe\r\nfailing   test\n'],
  ['Fix the failing test', 'Fix The Failing Test'],
  ['Fix the bug in parseConfig', 'FIX THE BUG IN PARSECONFIG'],
  ['Fix the bug in parseConfig', 'FIX THE BUG IN parseConfig'],
  ['Return a+b from sum(a,b)', 'Return a + b from sum( a, b )'],
  ['Rename b to a', 'Please rename b to a'],
  ['What does src/sum.js do?', 'what does src/sum.js do, please?'],
  ['Run git add .', 'Please run git add .'],
])('%j is %j', (a, b) => {
  expect([matches(a, b), matches(b, a)]).toEqual([true, true]);
});

const DIFFERENT: [string, string][] = [
  ['Fix src/a.ts', 'Fix src/b.ts'],
  ['Fix README.md', 'Fix readme.md'],
  ['Delete .env', 'Delete env'],
  ['.env is ignored', 'env is ignored'],
  ['Delete build/ cache', 'Delete build/cache'],
  ['hello.py crashes', 'thanks.py crashes'],
  ['help command crashes', 'time command crashes'],
  ['Rename x to maxSize', 'rename x to maxsize'],
  ['Rename foo to Foo', 'Rename Foo to foo'],
  ['Rename Foo to Bar', 'rename foo to bar'],
  ['Delete the class User', 'Delete the class user'],
  ['FIX THE BUG IN getUser', 'FIX THE BUG IN GetUser'],
  ['Explain `Config`', 'Explain `config`'],
  ['Pass -v to curl', 'Pass -V to curl'],
  ['Rename user_id', 'Rename user id'],
  ['Rename a to b', 'Rename b to a'],
  ['Rename b to a', 'Rename b to i'],
  ['Rename b to a', 'Rename b to A'],
  ['Set the limit to 10', 'Set the limit to 100'],
  ['Set the limit to 1.5', 'Set the limit to 15'],
  ['Set the limit to 1', 'Set the limit to -1'],
  ['-1 is returned', '1 is returned'],
  ['Wait one second', 'Wait one minute'],
  ['Compute 5!', 'Compute 5'],
  ['Use x²', 'Use x2'],
  ['Check a < b', 'Check a <= b'],
  ['Check a == b', 'Check a != b'],
  ['Use count++', 'Use count--'],
  ['Use count--', 'Use count'],
  ['!ready is wrong', 'ready is wrong'],
  ['Call stop()', 'Call stop'],
  ['Run git add .', 'Run git add'],
  ['Run cd ..', 'Run cd .'],
  ['Replace , with .', 'Replace , with ;'],
  ['Split on " "', 'Split on ""'],
  ['Indent by "  "', 'Indent by "    "'],
  ['Delete the cache', 'Do not delete the cache'],
  ['Delete the cache', "Don't delete the cache"],
  ['Could you delete the cache', 'Could you not delete the cache'],
  ['Delete the cache', 'Delete the cache, no'],
  ['Delete the cache', 'Can I delete the cache'],
  ['Can you call close twice?', 'Do you need to call close twice?'],
  ['Can you call close?', 'When can you call close?'],
  ['Is it possible to cache this?', 'When is it possible to cache this?'],
  ['Is it possible to cache this?', 'Is it helpful to cache this?'],
  ['Cache the page for a minute', 'Cache the page for a day'],
  ['Warn when it is small', 'Warn when it is big'],
  ['If it is small could you delete the log', 'If it is big could you delete the log'],
  ['Sleep, a second', 'Sleep, a minute'],
  ['hey build, then test', 'hey lint, then test'],
  ['Can you find the input and delete it', 'Can you find the message and delete it'],
  ['Can you handle the request and log it', 'Log it'],
  ['Fix the test. Could you handle the input?', 'Fix the test.'],
  ['Could you get it to compile', 'Compile'],
  ['Run the build', 'Run the build again'],
  ['Export run', 'Export run, help'],
  ['Change the label to thanks', 'Change the label to please'],
  ['Print "hello"', 'Print "thanks"'],
  ['Print hello', 'Print hi'],
  ['Set the greeting: hello', 'Set the greeting: cheers'],
  ['Remove please from the page', 'Remove kindly from the page'],
  ['Write the email', 'Write the email. Apologize for the inconvenience'],
  ['Make the page say: Saved', 'Make the page say: Saved. Thank you!'],
  ['Set password=hunter-one', 'Set password=hunter-two'],
  ['Set token: readValue', 'Set token: ReadValue'],
];

test.each(DIFFERENT)('%j is not %j, however politely', (a, b) => {
  const forms = (goal: string) => [goal, `Please ${goal}`, `${goal} please`, `Hi, ${goal}, thanks!`];
  const wrong = forms(a).flatMap((x) => forms(b).flatMap((y) => (matches(x, y) || matches(y, x) ? [[x, y]] : [])));
  expect(wrong).toEqual([]);
});

test('an empty goal matches nothing', () => {
  expect([matches('', ''), matches(' ', '\n')]).toEqual([false, false]);
});

const COURTESIES = ['Please %', 'please, %', '%, please', 'Please %, please.'];

test.each(COURTESIES)('%j is only courtesy', (form) => {
  for (const goal of ['fix the failing test', 'rename getUser to fetchUser in src/api.ts', 'set the limit to 10']) {
    expect(matches(goal, form.replace('%', goal)), goal).toBe(true);
  }
});

const TASKS = join(SHARED, 'data/tasks.jsonl');

describe.skipIf(!existsSync(TASKS))('real task statements', () => {
  const goals: string[] = (existsSync(TASKS) ? readFileSync(TASKS, 'utf8').trim().split('\n') : []).map(
    (line) => JSON.parse(line).problem_statement,
  );
  const polite = (goal: string, index: number) =>
    COURTESIES[index % COURTESIES.length]?.replace('%', () => goal.trim()) ?? '';

  test('none is taken for another', () => {
    expect(new Set(goals.map(goalKey)).size).toBe(goals.length);
  });

  test.each<[string, (goal: string, index: number) => string]>([
    ['lower case', (goal) => goal.toLowerCase()],
    ['upper case', (goal) => goal.toUpperCase()],
    ['title case', (goal) => goal.toLowerCase().replace(/\b\w/g, (letter) => letter.toUpperCase())],
    ['one line', (goal) => goal.replace(/\s+/g, ' ').trim()],
    ['wide spacing', (goal) => goal.replaceAll(' ', '  ')],
    ['courtesy', polite],
    ['all three', (goal, index) => polite(goal.toLowerCase().replace(/\s+/g, '  '), index + 5)],
  ])('copies match 19 times in 20: %s', (_, change) => {
    const hits = goals.filter((goal, index) => matches(goal, change(goal, index)));
    expect(hits.length / goals.length).toBeGreaterThanOrEqual(0.95);
  });

  test.each<[string, (goal: string) => string]>([
    ['a number', (goal) => goal.replace(/\d+/, (number) => `${number}1`)],
    ['a negation', (goal) => goal.replace(/ not /, ' ')],
    ['an operator', (goal) => goal.replace('==', '!=')],
    ['a file', (goal) => goal.replace('.py', 's.py')],
    ["one identifier's case", (goal) => goal.replace(/\b[a-z]*[A-Z]?[a-z]+[A-Z]\w+/, (name) => name.toLowerCase())],
  ])('none matches a copy that differs in %s', (_, change) => {
    const changed = goals.filter((goal) => change(goal) !== goal);
    expect(changed.length).toBeGreaterThan(10);
    expect(changed.filter((goal) => matches(goal, change(goal)))).toEqual([]);
  });
});
