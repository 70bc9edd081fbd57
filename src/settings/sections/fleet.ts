export const FLEET_SETTINGS = {};

export const FLEET_NEEDS_TRUST: readonly string[] = [];
