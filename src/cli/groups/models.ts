import type { CommandEntry } from '../command.js';

export const MODELS: readonly CommandEntry[] = [
  {
    name: 'trial',
    summary: 'Which model is good enough, tried on fixes from your git history',
    load: () => import('../commands/trial/command.js'),
  },
  {
    name: 'ladder',
    summary: 'The cheapest ladder that solves as much as the best model',
    load: () => import('../commands/ladder.js'),
  },
  {
    name: 'route',
    summary: 'One decision, with the candidates and why each lost',
    load: () => import('../commands/route.js'),
  },
  { name: 'models', summary: 'The known models, with tier and price', load: () => import('../commands/models.js') },
  { name: 'tools', summary: 'The known tools and sub-agents', load: () => import('../commands/tools.js') },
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
