import { isUtf8 } from 'node:buffer';
import type { Addition } from '../../../protocol/install.js';
import { messageOf } from '../../system/setup-error.js';
import { readContent } from '../changes/files.js';
import type { FileChange } from '../changes/plan.js';
import type { WrittenFile } from '../changes/record.js';
import { add, isSame, type Made, presenceOf, readValue, remove } from './edit-file.js';

const BOM = '\uFEFF';

/** What the record keeps of each file. */
export interface InstallNote {
  harness: string;
  made: Made[];
}

export interface Draft {
  change: FileChange;
  /** Without a byte order mark. */
  text: string;
  /** The file lacks these, or held an outdated form of them. */
  added: Addition[];
  /** The user has something else in their place, which stays. */
  taken: Addition[];
  /** aac wrote these and wants them gone, but cannot find them as it left them. */
  lost: Addition[];
}

export function noteOf(file: WrittenFile): InstallNote {
  return JSON.parse(file.note ?? '') as InstallNote;
}

/** A file with the wanted additions, and without the others that aac once made. Throws when it must be left alone. */
export function draftFile(
  harness: string,
  path: string,
  wanted: readonly Addition[],
  record: WrittenFile | undefined,
): Draft {
  const before = readContent(path);
  const earlier = record ? noteOf(record).made : [];
  const format = (wanted[0] ?? earlier[0])?.format ?? 'text';
  const bom = before?.toString().startsWith(BOM) ? BOM : '';
  const parse = (text: string): unknown => readValue(text.slice(bom.length), format);
  try {
    if (before && !isUtf8(before)) throw new Error('it is not UTF-8');
    const { made, ...edited } = edit(before?.toString().slice(bom.length) ?? '', wanted, earlier);
    const isBare = /^\s*(\{\s*\})?\s*$/.test(edited.text) && (record?.created || before === null);
    const after = made.length === 0 && isBare ? null : bom + edited.text;
    const note = JSON.stringify({ harness, made } satisfies InstallNote);
    return { ...edited, change: { path, before, after, parse, note, release: record && made.length === 0 } };
  } catch (cause) {
    throw new Error(`${path} is left alone: ${messageOf(cause)}`, { cause });
  }
}

function edit(
  original: string,
  wanted: readonly Addition[],
  earlier: readonly Made[],
): Omit<Draft, 'change'> & { made: Made[] } {
  let text = original;
  const [made, added, taken, lost]: [Made[], Addition[], Addition[], Addition[]] = [[], [], [], []];
  // In reverse, so that the addition which made a container is the last to leave it.
  for (const old of earlier.toReversed()) {
    const isWanted = wanted.some((addition) => isSame({ ...addition, found: old.found, replaced: old.replaced }, old));
    const presence = presenceOf(text, old);
    if (presence === 'present' && isWanted) made.unshift(old);
    else if (presence === 'present') text = remove(text, old);
    else if (!isWanted && (presence === 'taken' || (old.purpose === 'hooks' && text !== ''))) lost.push(old);
  }
  for (const addition of wanted) {
    const presence = presenceOf(text, addition);
    if (presence === 'taken') taken.push(addition);
    if (presence !== 'absent') continue;
    const result = add(text, addition);
    text = result.text;
    made.push(result.made);
    added.push(addition);
  }
  return { text, made, added, taken, lost };
}

export function nameOf(addition: Addition): string {
  return addition.format === 'text' ? addition.file : `${addition.at.join('.')} in ${addition.file}`;
}
