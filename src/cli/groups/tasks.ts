import type { CommandEntry } from '../command.js';

export const TASKS_COMMANDS: readonly CommandEntry[] = [];
