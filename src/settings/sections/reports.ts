import * as z from 'zod';
import { bytes, duration } from '../quantities.js';

const retention = z.strictObject({
  max_age: duration.optional().describe("How long a run's events and decisions are kept, such as 30d"),
  max_size: bytes.optional().describe('Above this size of the store, the oldest runs lose their events and decisions'),
});

export const REPORTS_SETTINGS = { retention: retention.prefault({}) };

export const REPORTS_NEEDS_TRUST: readonly string[] = ['retention'];
