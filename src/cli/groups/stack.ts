import type { CommandEntry } from '../command.js';

export const STACK_COMMANDS: readonly CommandEntry[] = [];
