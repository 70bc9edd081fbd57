import type { CommandEntry } from '../command.js';

export const LEARNING_COMMANDS: readonly CommandEntry[] = [
  {
    name: 'ladder',
    summary: 'The cheapest ladder that solves as much as the best model',
    load: () => import('../commands/ladder.js'),
  },
  {
    name: 'benchmark',
    summary: 'Measure the controller on records of real runs, or a simulation',
    load: () => import('../commands/benchmark.js'),
  },
  {
    name: 'policy status',
    summary: 'The active policy, and the evidence for the one in shadow',
    load: () => import('../commands/policy-status.js'),
  },
  {
    name: 'policy promote',
    summary: 'Make the candidate active, if the evidence shows it no worse',
    load: () => import('../commands/policy-promote.js'),
  },
  {
    name: 'policy rollback',
    summary: 'Undo the latest promotion',
    load: () => import('../commands/policy-rollback.js'),
  },
];
