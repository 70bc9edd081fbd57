export const HOOKS_SETTINGS = {};

export const HOOKS_NEEDS_TRUST: readonly string[] = [];
