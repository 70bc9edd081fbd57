import { isUtf8 } from 'node:buffer';
import { extname } from 'node:path';
import { structuredPatch } from 'diff';
import { MASK, redact } from '../../system/redaction/redact.js';
import { maskSettings } from './mask.js';
import type { PlannedChange } from './plan.js';

/** Comparing costs the square of the lines that differ. */
const MAX_EDITED_LINES = 4000;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*/g;

export interface ChangeSummary {
  path: string;
  action: 'create' | 'update' | 'delete';
  diff: string;
}

/** A change as a unified diff, with secrets masked in changed and context lines alike. */
export function describeChange(change: PlannedChange): ChangeSummary {
  const { path, target, before, after } = change;
  const action = before === null ? 'create' : after === null ? 'delete' : 'update';
  const name = target === path ? path : `${path} -> ${target}`;
  const heading = [`--- ${before ? name : '/dev/null'}`, `+++ ${after ? name : '/dev/null'}`];
  const body = hunks(change) ?? [`Not shown: ${before?.length ?? 0} bytes become ${after?.length ?? 0}.`];
  return { path, action, diff: [...heading, ...body].join('\n') };
}

function hunks({ path, before, after }: PlannedChange): string[] | undefined {
  if ([before, after].some((content) => content && (!isUtf8(content) || content.includes(0)))) return undefined;
  const [oldText, newText] = [before?.toString() ?? '', after?.toString() ?? ''];
  const patch = structuredPatch('', '', oldText, newText, '', '', { context: 3, maxEditLength: MAX_EDITED_LINES });
  const [oldLines, newLines] = [maskedLines(path, oldText), maskedLines(path, newText)];
  return patch?.hunks.flatMap((hunk) => {
    let [oldAt, newAt] = [hunk.oldStart - 1, hunk.newStart - 1];
    const lines = hunk.lines.map((line) => {
      if (line.startsWith('-')) return `-${oldLines[oldAt++]}`;
      if (line.startsWith('+')) return `+${newLines[newAt++]}`;
      if (!line.startsWith(' ')) return line;
      newAt++;
      return ` ${oldLines[oldAt++]}`;
    });
    return [`@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`, ...lines];
  });
}

function maskedLines(path: string, text: string): string[] {
  const format = extname(path).toLowerCase();
  const isSettings = ['.json', '.jsonc', '.toml'].includes(format);
  // `redact` would fold a private key into one line, and every line must keep its place.
  const withoutKeys = text.replace(PRIVATE_KEY, (key) => key.replace(/.+/g, MASK));
  return (isSettings ? maskSettings(withoutKeys, format === '.toml') : withoutKeys).split(/\r?\n/).map(redact);
}
