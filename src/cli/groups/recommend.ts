import type { CommandEntry } from '../command.js';

/** Apart from its group, so that its own bundle holds no other command. */
export const RECOMMEND: CommandEntry = {
  name: 'stack recommend',
  summary: "The fewest skills that cover a project's goals",
  load: () => import('../commands/stack/recommend.js'),
};
