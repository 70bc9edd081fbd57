import type { CommandEntry } from '../command.js';

export const INSTALL_COMMANDS: readonly CommandEntry[] = [];
