/** Midnight before a time, in the local time zone. The daily cap counts from it. */
export function startOfDay(ms: number): number {
  return new Date(ms).setHours(0, 0, 0, 0);
}
