import * as z from 'zod';
import { dollars, duration } from '../quantities.js';

const team = z.strictObject({
  when_unreachable: z
    .enum(['continue', 'refuse'])
    .default('continue')
    .describe("Whether an agent may spend while the team's budget cannot be read"),
  share_experience: z.boolean().default(false).describe("Send verified patches to the team, and try the team's"),
  slice: dollars.prefault(0.5).describe('How much of the budget a run leases at a time'),
  lease_time: duration
    .refine((ms) => ms >= 1000 && ms <= 3_600_000, 'expected a duration from 1s to 1h')
    .prefault('30s')
    .describe("How long a dead runner's lease lasts"),
  timeout: duration.prefault('5s').describe('How long to wait for the database'),
});

const telemetry = z.strictObject({
  enabled: z.boolean().default(false).describe('Send OpenTelemetry spans, as the OTEL_* variables say'),
  content: z.boolean().default(false).describe('Add redacted previews of goals, tool calls and their results'),
  flush_timeout: duration.prefault('2s').describe('How long to wait for the collector once the agent has ended'),
});

export const FLEET_SETTINGS = { team: team.prefault({}), telemetry: telemetry.prefault({}) };

export const FLEET_NEEDS_TRUST: readonly string[] = [
  ...Object.keys(team.shape).map((key) => `team.${key}`),
  ...Object.keys(telemetry.shape).map((key) => `telemetry.${key}`),
];
