import type { InferredOptionTypes, Options } from 'yargs';
import {
  LIMIT_OPTIONS,
  QUOTA_OPTION,
  ROUTING_OPTIONS,
  TRUST_OPTION,
  TUNED_OPTION,
  textFlag,
  VIEW_OPTIONS,
} from '../../flags.js';
import { JSON_OPTION } from '../../output.js';

const [WORK, STAGES, CHECKS, FILES] = ['The work:', 'Batches and workflows:', 'Verifiers:', 'Your files:'];

export const RUN_OPTIONS = {
  agent: textFlag('A harness, or an agent from aac.yaml', WORK),
  models: textFlag('The ladder, cheapest first: A,B,C. A rung may be AGENT:MODEL or MODEL@EFFORT', WORK),
  'goal-file': textFlag('Read the goal from this file; - is stdin', WORK),
  ask: toggle('The goal is a question: print the answer and change nothing', WORK),
  repairs: textFlag('The most repair notes on one rung (default 2)', WORK),
  review: toggle(
    'After two failures, have a fresh conversation advise. --no-review also skips the review of unproven work',
    WORK,
  ),
  'best-of': textFlag('Candidates side by side on each rung', WORK),
  reuse: toggle('--no-reuse neither reads nor stores experience', WORK),
  policy: { ...ROUTING_OPTIONS.policy, group: WORK },
  tuned: { ...TUNED_OPTION.tuned, group: WORK },
  resume: textFlag('Go on with a task or a batch; `last` is the latest', WORK),
  answer: textFlag("With --resume: your reply to the agent's question", WORK),
  'dry-run': toggle('Print the plan and run nothing', WORK),
  tasks: textFlag('Work through the tasks or stages in this file, each onto a branch', STAGES),
  workflow: textFlag('Run stages for the goal: test-first, plan, explore, split or a file', STAGES),
  jobs: textFlag('How many stages at a time (default 1)', STAGES),
  stage: textFlag('The stage that --answer is for, if several have asked', STAGES),
  measure: textFlag('For explore: a command that prints a number, where lower is better', STAGES),
  maximize: toggle('For explore: a higher number is better', STAGES),
  rounds: textFlag('For explore: how many ideas to try (default 3)', STAGES),
  verify: repeatable('A command that must exit 0; {files} becomes the changed paths', CHECKS),
  'verify-timeout': textFlag('The time limit of each such command (default 10m)', CHECKS),
  protect: repeatable('Paths that an attempt may not change', CHECKS),
  'max-diff-lines': textFlag('The most lines that an attempt may add and remove', CHECKS),
  'allow-empty': toggle('An attempt that changes no file may pass', CHECKS),
  'allow-failing': repeatable('Tests that may stay red, by part of their name or file', CHECKS),
  'allow-test-changes': toggle('An attempt may rename, skip or remove tests', CHECKS),
  require: repeatable('Proof without which an attempt fails: check, new_test or review', CHECKS),
  schema: textFlag("A JSON Schema file that the agent's answer must fit", CHECKS),
  'forbid-tool': repeatable('A tool that an attempt may not use: NAME or NAME(TEXT)', CHECKS),
  setup: textFlag('A command that installs dependencies in a worktree, instead of copying them', FILES),
  carry: repeatable('Ignored files to copy into each worktree, such as .env', FILES),
  apply: toggle('--no-apply leaves the result on a branch', FILES),
  approve: toggle('Show the diff that passed and ask before applying it', FILES),
  undo: textFlag('Take back an applied result, keeping later edits; `last` is the latest', FILES),
  'in-place': toggle('Work in this folder itself, as outside git', FILES),
  ...LIMIT_OPTIONS,
  ...QUOTA_OPTION,
  'max-attempts': textFlag('Attempts, repairs included', 'Limits:'),
  summary: textFlag('Write the summary to this file, as JSON', 'Output:'),
  report: textFlag('Write a report for a pull request to this file, as Markdown', 'Output:'),
  json: { ...JSON_OPTION.json, group: 'Output:' },
  ...VIEW_OPTIONS,
  ...TRUST_OPTION,
} as const;

export type RunFlags = InferredOptionTypes<typeof RUN_OPTIONS>;

export function toggle(describe: string, group: string) {
  return { type: 'boolean', describe, group } as const satisfies Options;
}

export function repeatable(describe: string, group: string) {
  return { type: 'string', array: true, requiresArg: true, describe, group } as const satisfies Options;
}
