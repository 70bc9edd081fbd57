import type { CommandEntry } from '../command.js';

export const REPORTS_COMMANDS: readonly CommandEntry[] = [];
