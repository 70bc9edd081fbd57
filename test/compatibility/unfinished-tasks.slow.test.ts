import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fixture, sandbox } from '../support/aac.js';

/** Where `scripts/keep-release-tasks.sh` made them. Each attempt of its agent costs this much. */
const [MADE_IN, ATTEMPT_USD] = ['/tmp/aac-release', 0.0015];

describe.each(readdirSync(fixture('compatibility/tasks')))('what was left unfinished in %s', (archive) => {
  async function unpack() {
    const box = sandbox();
    const top = join(box.root, 'release');
    const sh = (line: string) => execFileSync('sh', ['-ec', line], { cwd: box.root, env: box.env, encoding: 'utf8' });
    sh(`mkdir release; tar -xzf "${fixture(`compatibility/tasks/${archive}`)}" -C release`);
    for (const file of sh(`grep -rlI ${MADE_IN} "${top}"`).trim().split('\n'))
      box.write(file, box.read(file).replaceAll(MADE_IN, top));
    const aac = async (...args: string[]) => {
      const { stdout, stderr } = await box.run([...args, '--json'], { env: { AAC_HOME: join(top, 'data') } });
      expect(stdout, stderr).not.toBe('');
      return JSON.parse(stdout);
    };
    const { tasks } = await aac('worktrees', 'list');
    return { aac, tasks, inProject: (line: string) => sh(`cd release/project; ${line}`) };
  }

  test.each([false, true])('a task resumes with its work and its spend (cleaned first: %s)', async (isCleaned) => {
    const { aac, tasks, inProject } = await unpack();
    const { task } = tasks.find(({ batch }) => batch === null);
    if (isCleaned) await aac('worktrees', 'clean');
    const summary = await aac('run', '--resume', task);
    expect(summary).toMatchObject({ result: 'verified', applied: true, changed_files: ['a.txt', 'half'] });
    expect(summary.cost.usd).toBeCloseTo(2 * ATTEMPT_USD, 9);
    expect(inProject('cat a.txt b.txt notes half; git stash list --format=%gd')).toBe(
      'fixed\none\nmine\nprivate\nhalf\nstash@{0}\n',
    );
    expect(inProject('git for-each-ref; git worktree list')).not.toContain(task);
  });

  test('a batch resumes, and its new branches hold no uncommitted work', async () => {
    const { aac, tasks, inProject } = await unpack();
    const { batch } = tasks.find((each) => each.batch !== null);
    const summary = await aac('run', '--resume', batch);
    const results = summary.tasks.map((row) => row.summary);
    expect(results.map(({ result }) => result)).toEqual(['verified', 'verified', 'verified']);
    expect(summary.cost.usd).toBeCloseTo(4 * ATTEMPT_USD, 9);
    expect(results.slice(1).map(({ branch }) => inProject(`git log --format= --name-only main..${branch}`))).toEqual([
      'a.txt\nhalf\n',
      'a.txt\n',
    ]);
    expect(inProject('cat a.txt b.txt notes')).toBe('bug\none\nmine\nprivate\n');
  });
});
