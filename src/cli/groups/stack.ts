import type { CommandEntry } from '../command.js';

export const STACK: readonly CommandEntry[] = [
  {
    name: 'stack status',
    summary: 'The installed skills, and their tokens a request',
    load: () => import('../commands/stack/status.js'),
  },
  { name: 'stack search', summary: 'Find skills in a catalog', load: () => import('../commands/stack/search.js') },
  {
    name: 'stack recommend',
    summary: "The fewest skills that cover a project's goals",
    load: () => import('../commands/stack/recommend.js'),
  },
  {
    name: 'stack init',
    summary: 'Write the choice to aac-stack.json',
    load: () => import('../commands/stack/init.js'),
  },
  {
    name: 'stack validate',
    summary: 'Check aac-stack.json against its catalog and policy',
    load: () => import('../commands/stack/validate.js'),
  },
  {
    name: 'stack diff',
    summary: 'Compare aac-stack.json with the installed skills',
    load: () => import('../commands/stack/diff.js'),
  },
  {
    name: 'stack plan',
    summary: 'The files that an apply would change, and its digest',
    load: () => import('../commands/stack/plan.js'),
  },
  {
    name: 'stack apply',
    summary: 'Install and remove skills to match aac-stack.json',
    load: () => import('../commands/stack/apply.js'),
  },
];
