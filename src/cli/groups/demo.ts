import type { CommandEntry } from '../command.js';

export const DEMO_COMMANDS: readonly CommandEntry[] = [];
