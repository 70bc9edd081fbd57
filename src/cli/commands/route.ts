import type { Alternative } from '../../controller/alternatives.js';
import type { ControllerConfig } from '../../controller/config.js';
import { oneDecision } from '../../runs/one-decision.js';
import { plainLine } from '../../system/text/plain-text.js';
import { type Column, formatTable } from '../../system/text/table.js';
import { formatUsd } from '../../system/text/units.js';
import { defineCommand } from '../command.js';
import { contextFrom, ROUTING_OPTIONS, TRUST_OPTION, textFlag } from '../flags.js';
import { JSON_OPTION, print, printJson } from '../output.js';

const COLUMNS: Column<Alternative>[] = [
  { title: 'ACTION', cell: ({ action }) => action },
  { title: 'RESOURCE', cell: ({ resource }) => resource ?? '' },
  {
    title: 'COST',
    align: 'right',
    cell: ({ next_usd, weight }) => (next_usd === undefined ? `weight ${weight}` : `~${formatUsd(next_usd)}`),
  },
  { title: 'VERDICT', cell: ({ lost_because }) => lost_because?.replaceAll('_', ' ') ?? 'chosen' },
];

export default defineCommand({
  usage: ['--goal "GOAL" [OPTIONS]'],
  options: (parser) =>
    parser.options({
      goal: { ...textFlag('What the agent is to do'), demandOption: true },
      needs: textFlag("A resource's ID or a capability. Default: the first that the goal names"),
      models: ROUTING_OPTIONS.models,
      policy: ROUTING_OPTIONS.policy,
      strategy: ROUTING_OPTIONS.strategy,
      ...JSON_OPTION,
      ...TRUST_OPTION,
    }),
  async run(flags) {
    const context = await contextFrom(flags, { stored: false });
    const text = flags.goal ?? '';
    const needs = flags.needs ?? needNamedIn(text, context.config);
    const { decision, candidates } = oneDecision(context, [{ type: 'goal', text }], { needs });
    if (flags.json) return printJson({ ...decision, needs, candidates });
    print(`${plainLine(`${decision.action} ${decision.resource ?? ''}`)}: ${plainLine(decision.reason)}\n`);
    const hasChoice = candidates.some((candidate) => candidate.resource !== undefined);
    return print(
      hasChoice
        ? formatTable(COLUMNS, candidates)
        : 'There is nothing to route between. Give --models, or models: in aac.yaml.',
    );
  },
});

function needNamedIn(goal: string, { tools, subagents, models }: ControllerConfig): string | undefined {
  const words = new Set(goal.toLowerCase().split(/[^\p{L}\p{N}_-]+/u));
  const names = [
    ...[...tools, ...subagents].flatMap(({ id, capabilities = [] }) => [id, ...capabilities]),
    ...models.flatMap(({ capabilities = [] }) => capabilities),
  ];
  return names.find((name) => words.has(name.toLowerCase()));
}
