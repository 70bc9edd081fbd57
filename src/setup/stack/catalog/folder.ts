import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseDocument } from 'yaml';
import { asObject, type JsonObject } from '../../../../protocol/json.js';
import { SetupError } from '../../../system/setup-error.js';
import { decodeText } from '../../../system/text/decode-text.js';
import { sha256 } from '../../changes/plan.js';
import { SKILL_FILE, type Skill } from '../skill.js';
import type { Listing } from './catalog.js';
import { skillFrom } from './metadata.js';
import { readSkillFiles } from './skill-files.js';

const MAX_DEPTH = 4;
const FRONT_MATTER = /^\s*---[ \t]*\r?\n([\s\S]*?)\r?\n---/;

export function readFolderCatalog(root: string): Listing {
  const listing = { skills: [] as Skill[], refused: [] as Listing['refused'], contents: new Map<string, string>() };
  for (const path of findSkillFolders(root)) {
    const id = basename(path);
    try {
      const files = readSkillFiles(root, path);
      const text = decodeText(files.find((file) => file.path === SKILL_FILE)?.content ?? Buffer.alloc(0));
      listing.skills.push({ ...describeSkill(id, text), path });
      listing.contents.set(id, sha256(JSON.stringify(files.map((file) => [file.path, sha256(file.content)]))));
    } catch (error) {
      listing.refused.push({ id, reason: (error as Error).message });
    }
  }
  if (listing.skills.length + listing.refused.length > 0) return listing;
  throw new SetupError(`${root} holds no skill: a catalog has a folder with a ${SKILL_FILE} for each`);
}

/** The folders below `root` that hold a SKILL.md, with `/` between segments. Links are listed but not searched. */
export function findSkillFolders(root: string, depth = 1): string[] {
  if (depth > MAX_DEPTH || !existsSync(root) || !statSync(root).isDirectory()) return [];
  return readdirSync(root, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .flatMap((entry) => {
      if (existsSync(join(root, entry.name, SKILL_FILE))) return entry.name;
      if (!entry.isDirectory()) return [];
      return findSkillFolders(join(root, entry.name), depth + 1).map((path) => `${entry.name}/${path}`);
    })
    .sort();
}

export function describeSkill(id: string, text: string): Skill {
  const fields = frontMatter(text);
  return skillFrom(id, { ...asObject(fields.metadata), ...fields, bytes: Buffer.byteLength(text) });
}

function frontMatter(text: string): JsonObject {
  const source = FRONT_MATTER.exec(text)?.[1] ?? '';
  // Authors often leave a description with a colon in it unquoted, which is not YAML.
  const quoted = source.replace(/^(description: +)([^\s"'|>].*: .*)$/m, (_, key, value) => key + JSON.stringify(value));
  const document = parseDocument(quoted, { schema: 'failsafe', logLevel: 'silent' });
  return (document.errors.length === 0 && asObject(document.toJS())) || {};
}
