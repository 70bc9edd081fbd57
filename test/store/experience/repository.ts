import { execFileSync } from 'node:child_process';
import { onTestFinished } from 'vitest';
import { openDatabase } from '../../../src/store/database.js';
import { readTree } from '../../../src/store/experience/git-tree.js';
import { findExperience } from '../../../src/store/experience/queries.js';
import { rememberResult } from '../../../src/store/experience/remember.js';
import { EXPERIENCE_SCHEMA } from '../../../src/store/experience/schema.js';
import { repositoryOf } from '../../../src/system/repository.js';
import { Git } from '../../../src/tasks/workspaces/git.js';
import { sandbox } from '../../support/aac.js';

export const GOAL = 'Fix the failing test';
export const [BROKEN, FIXED] = ['export const sum = (a, b) => a - b;\n', 'export const sum = (a, b) => a + b;\n'];

/** A real repository whose sum is broken, and a store that holds the fix. */
export async function solvedBefore(goal = GOAL) {
  const box = sandbox();
  const git = new Git(box.cwd, box.env);
  box.write('src/sum.js', BROKEN);
  box.write('tést one.js', 'sum(1, 2) === 3\n');
  for (const args of ['init -q', 'add .', 'commit -qm start']) await git.run(args.split(' '));
  box.write('src/sum.js', FIXED);
  const patch = execFileSync('git', ['diff', '--binary', '--full-index'], { cwd: box.cwd, env: box.env });
  box.write('src/sum.js', BROKEN);

  const db = openDatabase(box.home, EXPERIENCE_SCHEMA);
  onTestFinished(() => void db.close());
  const { id } = rememberResult(db, {
    repository: repositoryOf(box.cwd).identity,
    folder: '',
    goal,
    tree: await readTree(git, 'HEAD'),
    patch,
    changed: ['src/sum.js'],
    read: ['tést one.js'],
    trajectory: [{ name: 'bash', input: 'npm test', ok: false }],
    model: 'haiku',
    usd: 0.02,
  });
  return { ...box, git, db, id, patch, stored: () => findExperience(db, id) };
}
