import * as z from 'zod';
import { TIERS } from '../../../protocol/actions.js';
import type { SettingsPlace } from '../../settings/load.js';
import type { Advisor } from './advisor.js';
import { defineTool, type McpTool } from './tool.js';

const MAX_OFFERS = 200;
const MAX_GOAL = 20_000;

const id = z.string().min(1);

/** Most sessions never call these, so each loads its code on first use. */
export function controllerTools(place: SettingsPlace, advisor: () => Promise<Advisor>): McpTool[] {
  return [
    defineTool({
      name: 'aac_controller_decide',
      description:
        'Ask which model or tool is the cheapest that can do the next step, or whether to stop. It only advises. ' +
        'FALLBACK_TO_HARNESS means no opinion.',
      input: {
        goal: z.string().optional().describe('The task. Leave it out while it stays the same'),
        needs: z.string().optional().describe('The ID or capability that the step needs'),
        models: z
          .array(z.object({ id, tier: z.enum(TIERS).optional() }))
          .max(MAX_OFFERS)
          .optional()
          .describe("Cheapest first. Default: the user's settings"),
        tools: z
          .array(z.object({ id, capabilities: z.array(id).optional(), deterministic: z.boolean().optional() }))
          .max(MAX_OFFERS)
          .optional(),
      },
      isReadOnly: false,
      handle: async (question) => (await advisor()).decide(question),
    }),
    defineTool({
      name: 'aac_report_outcome',
      description: 'Say whether the step after the last decision worked. A failure can lead to a stronger model.',
      input: {
        ok: z.boolean(),
        transient: z.boolean().optional().describe('A provider or the network failed, not the work'),
        detail: z.string().optional(),
      },
      isReadOnly: false,
      handle: async (outcome) => (await advisor()).report(outcome),
    }),
    defineTool({
      name: 'aac_budget',
      description: "The user's limits, today's spend in dollars, and what is left of the daily cap.",
      input: {},
      isReadOnly: true,
      handle: async () => (await import('./budget.js')).lookUpBudget(place),
    }),
    defineTool({
      name: 'aac_experience',
      description: 'What was verified, or failed, on similar goals in this repository.',
      input: { goal: z.string().min(1).max(MAX_GOAL) },
      isReadOnly: true,
      handle: async ({ goal }) => (await import('./experience.js')).lookUpExperience(place, goal),
    }),
  ];
}
