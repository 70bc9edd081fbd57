export const TASK_SETTINGS = {};

export const TASK_NEEDS_TRUST: readonly string[] = [];
