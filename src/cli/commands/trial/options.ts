import type { InferredOptionTypes } from 'yargs';
import { LIMIT_OPTIONS, TRUST_OPTION, textFlag, VIEW_OPTIONS } from '../../flags.js';
import { JSON_OPTION } from '../../output.js';
import { RUN_OPTIONS, repeatable, toggle } from '../run/options.js';

const [TASKS, TRIES, ANSWER] = ['The tasks:', 'The tries:', 'Output:'];

export const TRIAL_OPTIONS = {
  commits: textFlag('How many of the newest commits to look at (default 150)', TASKS),
  since: textFlag('Only commits from this day on, or of this age, such as 90d', TASKS),
  verify: repeatable('A command that runs the tests; {files} becomes the changed test files', TASKS),
  'verify-timeout': { ...RUN_OPTIONS['verify-timeout'], group: TASKS },
  setup: { ...RUN_OPTIONS.setup, group: TASKS },
  carry: { ...RUN_OPTIONS.carry, group: TASKS },
  'dry-run': toggle('Find the tasks and estimate the cost, and start no agent', TASKS),
  agent: { ...RUN_OPTIONS.agent, group: TRIES },
  models: textFlag('The models to compare, cheapest first: A,B,C. One may be AGENT:MODEL or MODEL@EFFORT', TRIES),
  tuned: toggle('Also try each model with the settings that `aac tune` proposes', TRIES),
  with: repeatable("Also try each model with today's version of this instruction file", TRIES),
  workflow: textFlag('Also try each model in this workflow, such as test-first', TRIES),
  jobs: textFlag('How many tries at a time (default 1)', TRIES),
  'max-tasks': textFlag('Try only so many of the tasks', TRIES),
  seed: textFlag('Another order of the tasks (default 0)', TRIES),
  again: toggle('Forget what is known of these commits and models, and start anew', TRIES),
  yes: toggle('Start without asking', TRIES),
  ...LIMIT_OPTIONS,
  'max-cost': textFlag('Dollars for the whole trial, with what it has spent before', 'Limits:'),
  last: toggle("Show the answer of this repository's latest trial, and run nothing", ANSWER),
  diff: textFlag("Show that trial's attempts at this commit, beside the real fix", ANSWER),
  outcomes: textFlag('Write the results to this file, as the CSV that `aac ladder --outcomes` reads', ANSWER),
  write: toggle("Write the fitted ladder to the project's aac.yaml", ANSWER),
  json: { ...JSON_OPTION.json, group: ANSWER },
  ...VIEW_OPTIONS,
  ...TRUST_OPTION,
} as const;

export type TrialFlags = InferredOptionTypes<typeof TRIAL_OPTIONS>;
