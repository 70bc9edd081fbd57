import { appendFileSync } from 'node:fs';
import type { TestResult } from '../test-result.js';

/** Names the file to which the test runners of a check add their results, one JSON line each. */
export const REPORT_VARIABLE = 'AAC_TEST_REPORT';
/** The variables that aac changed for the check, with what it added to each, as JSON. */
export const ADDED_VARIABLE = 'AAC_TEST_ADDED';

export type Report = (result: Omit<TestResult, 'suite'>) => void;
export type EventListener = (emitter: object, event: string | symbol, args: readonly unknown[]) => void;

/** This is the boundary at which listening fails open: the runner must never notice it. */
export function reportTo(path: string): Report {
  return (result) => {
    try {
      appendFileSync(path, `${JSON.stringify({ ...result, suite: result.file ?? '' })}\n`);
    } catch {
      // The test then counts as one that did not run.
    }
  };
}

/** Gives tests the user's own environment, so that a runner which a test starts reports nothing. */
export function stopReportingInChildren(): void {
  const added = JSON.parse(process.env[ADDED_VARIABLE] ?? '{}') as Record<string, string>;
  for (const [name, text] of Object.entries(added)) {
    const own = process.env[name]?.replaceAll(text, '');
    if (own) process.env[name] = own;
    else delete process.env[name];
  }
  delete process.env[ADDED_VARIABLE];
  delete process.env[REPORT_VARIABLE];
}

export function messageOfFailure(error: unknown): string {
  return String((error as { message?: unknown } | undefined)?.message ?? error);
}
