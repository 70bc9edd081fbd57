export const REPORTS_SETTINGS = {};

export const REPORTS_NEEDS_TRUST: readonly string[] = [];
