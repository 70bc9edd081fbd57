import type { Attempt, TaskState } from '../state.js';
import { decisive } from '../verifiers/checks.js';

const NOTE_OUTPUT = 1500;
const NOTE_DIFF = 1500;
const REVIEW_DIFF = 8000;
const ADVICE_LENGTH = 2000;
const NOTED_RUNGS = 3;

/** The goal, with what a new conversation cannot know. */
export function openingPrompt(state: TaskState, workspace: string): string {
  const { goal, kind, checks } = state.spec;
  const failures = state.attempts.filter((attempt) => attempt.verdict === 'FAIL' && attempt.workspace !== workspace);
  const lastOfEachRung = [...new Map(failures.map((attempt) => [attempt.rung, attempt])).values()].slice(-NOTED_RUNGS);
  const guarded = checks.protect.filter((pattern) => !pattern.startsWith('!'));
  return paragraphs([
    goal,
    kind === 'question' && 'Answer in your last message, and change no file.',
    guarded.length > 0 && `Do not change: ${guarded.join(', ')}`,
    checks.forbiddenTools.length > 0 && `Do not use: ${checks.forbiddenTools.join(', ')}`,
    checks.maxDiffLines !== undefined && `Change at most ${checks.maxDiffLines} lines.`,
    checks.schema && `Your last message must be JSON that fits this schema: ${JSON.stringify(checks.schema)}`,
    ...lastOfEachRung.map(
      (attempt) => `An earlier attempt did not pass, and its changes are gone: ${account(state, attempt, NOTE_DIFF)}`,
    ),
  ]);
}

export function repairNote(state: TaskState, failed: Attempt): string {
  return `aac checked your work, and it does not pass: ${failureText(state, failed)}\n\nFind the cause and fix it.`;
}

export function reviewPrompt(state: TaskState, failed: Attempt): string {
  return paragraphs([
    'Review a failed attempt at the task below. Change no file. Say in a few sentences why it failed and what to do instead.',
    `The task: ${state.spec.goal}`,
    `The attempt: ${account(state, failed, REVIEW_DIFF)}`,
  ]);
}

export function adviceNote(advice: string): string {
  return `A reviewer of the failed work says: ${advice.slice(0, ADVICE_LENGTH)}`;
}

/** No program can be given a NUL in an argument. */
export function paragraphs(parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n').replaceAll('\0', '');
}

function account(state: TaskState, attempt: Attempt, diffLength: number): string {
  const { diff } = attempt;
  const cut = diff && diff.length > diffLength ? `${diff.slice(0, diffLength)}\n[cut]` : diff;
  return failureText(state, attempt) + (cut ? `\nIts diff:\n${cut.trimEnd()}` : '');
}

function failureText({ baseline = [] }: TaskState, { evidence, changes }: Attempt): string {
  const found = decisive(evidence);
  const before = decisive(baseline);
  // Unchanged files fail as they did beforehand.
  const stillFails = changes.length === 0 && found?.verifier === 'diff' && before?.verdict === 'FAIL';
  const output = (stillFails ? before : found)?.output?.slice(-NOTE_OUTPUT);
  return `${found?.detail}${stillFails ? `, and ${before.detail}` : ''}.${output ? `\n${output}` : ''}`;
}
