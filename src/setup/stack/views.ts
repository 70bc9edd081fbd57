import { plainLine } from '../../system/text/plain-text.js';
import { type Column, formatTable } from '../../system/text/table.js';
import { formatCount, plural } from '../../system/text/units.js';
import type { StackDiff } from './diff.js';
import type { Recommendation, Recommended } from './recommend.js';
import type { StackPlan } from './schemas.js';
import type { Found } from './search.js';
import type { SkillSummary } from './skill.js';
import type { HarnessStatus, InstalledSkill } from './status.js';
import type { Validation } from './validate.js';

const SKILL: Column<{ id: string }> = { title: 'SKILL', cell: ({ id }) => id };
const RISK: Column<SkillSummary> = { title: 'RISK', cell: ({ risk }) => risk, maxWidth: 12 };
const TOKENS: Column<{ tokens_per_request: number | null }> = {
  title: 'TOKENS',
  cell: ({ tokens_per_request: tokens }) => (tokens === null ? 'unknown' : `~${formatCount(tokens)}`),
  align: 'right',
};

export function statusText(harnesses: readonly HarnessStatus[]): string {
  const columns: Column<InstalledSkill>[] = [
    SKILL,
    { title: 'SCOPE', cell: ({ scope }) => scope },
    TOKENS,
    { title: 'INSTALLED BY', cell: ({ origin }) => origin },
  ];
  const section = ({ harness, skills, tokens_per_request }: HarnessStatus): string =>
    skills.length === 0
      ? `${harness}: no skills`
      : `${harness}: ${costText(skills.length, tokens_per_request)}\n${formatTable(columns, skills)}`;
  return harnesses.map(section).join('\n\n');
}

export function searchText(skills: readonly Found[]): string {
  if (skills.length === 0) return 'No skill matches.';
  return formatTable<Found>(
    [SKILL, RISK, TOKENS, { title: 'DESCRIPTION', cell: (s) => s.description, maxWidth: 60 }],
    skills,
  );
}

export function recommendationText({ recommended, discovery, reasons, ...result }: Recommendation): string {
  const purpose = ({ goals, required_by, setup }: Recommended): string =>
    (goals.join(', ') || `required by ${required_by.join(', ')}`) +
    (setup === 'manual' ? ' (needs manual set-up)' : '');
  const stack = formatTable<Recommended>([SKILL, RISK, TOKENS, { title: 'FOR', cell: purpose }], recommended);
  const uncovered = Object.entries(reasons).map(([goal, reason]) =>
    plainLine(`Not covered: ${goal}${result.uncovered_goals.includes(goal) ? '' : ' (optional)'}: ${reason}`),
  );
  const unknown = formatTable<(typeof discovery)[number]>(
    [SKILL, TOKENS, { title: 'FOR', cell: (s) => s.goal }],
    discovery,
  );
  return [
    recommended.length > 0
      ? `${stack}\n${costText(recommended.length, result.tokens_per_request)}`
      : 'No skill to recommend.',
    uncovered.join('\n'),
    discovery.length > 0
      ? `Relevant, but of unknown risk (--allow-risk none,safe,unknown admits them):\n${unknown}`
      : '',
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function validationText({ valid, problems, warnings, skills, tokens_per_request }: Validation): string {
  const verdict = valid ? `Valid: ${costText(skills.length, tokens_per_request)}` : 'Not valid:';
  return [verdict, ...indented(problems), ...indented(warnings.map((text) => `warning: ${text}`))].join('\n');
}

export function planText({ operations, manifest, tokens_per_request }: StackPlan): string {
  const lines = operations.flatMap(({ action, target, skill, folder, files }) => [
    plainLine(`${action} ${skill} for ${target}: ${folder}`),
    ...indented(
      files.map(({ path, bytes }) => (bytes === null ? `- ${path}` : `+ ${path} (${plural(bytes, 'byte')})`)),
    ),
  ]);
  return [...lines, `Afterwards: ${costText(new Set(manifest.skills).size, tokens_per_request)}`].join('\n');
}

export function diffText({ in_step, problems, skills }: StackDiff): string {
  if (in_step) return 'The installed skills match the manifest.';
  const lines = skills
    .filter(({ state }) => state !== 'current')
    .flatMap(({ state, skill, target, paths }) => [plainLine(`${state}: ${skill} for ${target}`), ...indented(paths)]);
  return [...problems.map((problem) => plainLine(`problem: ${problem}`)), ...lines].join('\n');
}

function costText(skills: number, tokens: number): string {
  return `${plural(skills, 'skill')}, about ${plural(tokens, 'token')} a request`;
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${plainLine(line)}`);
}
