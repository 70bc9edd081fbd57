import type { CommandEntry } from '../command.js';

export const SERVE_COMMANDS: readonly CommandEntry[] = [];
