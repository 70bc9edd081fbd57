/** Each choice of the last so many days, with its name. */
export const PERIODS = { 1: 'Today', 7: '7 days', 30: '30 days', 90: '90 days' };
