export const LEARNING_SETTINGS = {};

export const LEARNING_NEEDS_TRUST: readonly string[] = [];
