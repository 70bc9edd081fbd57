import type { CommandEntry } from '../command.js';

export const LEARNING_COMMANDS: readonly CommandEntry[] = [];
