import { plainLine, plainText } from '../../system/text/plain-text.js';
import { formatTime, formatUsd, plural } from '../../system/text/units.js';
import { type ListedExperience, toListed } from './queries.js';
import type { StoredExperience } from './records.js';

const TEXT_TITLES = { result: 'Summary', failure: 'What went wrong', answer: 'Answer' } as const;

export function stateOf({ kind, has_patch, retired_at }: ListedExperience): string {
  if (retired_at !== null) return 'retired';
  return kind === 'result' && !has_patch ? 'hint' : kind;
}

/** All of one experience, for a terminal. */
export function describeExperience(experience: StoredExperience): string {
  const { kind, goal, text, changed, files, trajectory, patch } = experience;
  const isChanged = new Set(changed);
  const sections = {
    Goal: goal,
    [TEXT_TITLES[kind]]: text,
    Changed: changed.map(plainLine).join('\n'),
    'Also rests on': Object.keys(files)
      .filter((path) => !isChanged.has(path))
      .map(plainLine)
      .join('\n'),
    Steps: trajectory
      .map((step) => plainLine(`${step.name} ${step.input}${step.ok === false ? ' (failed)' : ''}`))
      .join('\n'),
    Patch:
      patch?.toString() ?? (kind === 'result' ? 'Not kept: it was empty, too large, or seemed to hold a secret.' : ''),
  };
  const shown = Object.entries(sections)
    .filter(([, body]) => body.trim() !== '')
    .map(
      ([title, body]) =>
        `${title}\n${plainText(body)
          .trimEnd()
          .replace(/^(?=.)/gm, '  ')}`,
    );
  return [heading(experience).map(plainLine).join('\n'), ...shown].join('\n\n');
}

function heading(experience: StoredExperience): string[] {
  const { id, repository, folder, origin, created_at, model, usd, uses, retired_at, retired_reason } = experience;
  const facts = [
    `Stored ${formatTime(created_at)}`,
    origin === 'imported' && 'from another machine',
    model && `by ${model}`,
    usd !== null && `for ${formatUsd(usd)}`,
  ];
  return [
    `${id} (${stateOf(toListed(experience))}) in ${repository}${folder && `, under ${folder}`}`,
    `${facts.filter(Boolean).join(' ')}; used ${plural(uses, 'time')}`,
    ...(retired_at === null ? [] : [`Retired ${formatTime(retired_at)}: ${retired_reason}`]),
  ];
}
