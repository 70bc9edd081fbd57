// Replays a repository's own fixes as an agent's work, to see how often `aac run` refuses honest work.
// Usage: npx tsx bench/support/replay-fixes.ts CLONE COUNT TEST_FILES_REGEX SOURCE_FILES_REGEX VERIFY_COMMAND
// It checks out old commits in CLONE, so give it a clone of its own, with the dependencies installed.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { AAC } from './scratch.js';

const [clone = '', count = '', tests = '', sources = '', verify = ''] = process.argv.slice(2);
const inClone = execa({ cwd: clone });
const home = mkdtempSync(join(tmpdir(), 'aac-bench-'));
const AGENT = `
echo '{"aac":1,"type":"usage","model":"m","input":1,"output":1,"cost_usd":0.01}'
git apply "$AAC_HOME/fix.patch"
echo '{"aac":1,"type":"end","ok":true}'`;

writeFileSync(join(home, 'agent.sh'), AGENT);
writeFileSync(join(home, 'aac.yaml'), `agents: {fix: {command: "sh ${home}/agent.sh", bridge: native}}`);
const { stdout: newest } = await inClone`git rev-parse HEAD`;
try {
  for (const commit of await fixCommits()) console.log(JSON.stringify(await replay(commit)));
} finally {
  await inClone`git checkout -q ${newest}`;
  rmSync(home, { recursive: true, force: true });
}

/** The newest commits that change both source and tests. A fix that was backported counts once. */
async function fixCommits(): Promise<string[]> {
  const { stdout } = await inClone`git log --no-merges -150 --name-only --format=%x00%H%n%s`;
  const bySubject = new Map<string, string>();
  for (const [commit = '', subject = '', ...files] of stdout.split('\0').map((entry) => entry.split('\n'))) {
    const isFix = [tests, sources].every((pattern) => files.some((file) => new RegExp(pattern).test(file)));
    if (isFix && !bySubject.has(subject)) bySubject.set(subject, commit);
  }
  return [...bySubject.values()].slice(0, Number(count));
}

async function replay(commit: string): Promise<object> {
  await inClone`git checkout -q ${commit}^`;
  await inClone`git diff --binary --output=${join(home, 'fix.patch')} HEAD ${commit}`;
  const { stdout: goal } = await inClone`git log -1 --format=%s ${commit}`;
  const flags = ['--agent', 'fix', '--verify', verify, '--repairs', '0', '--no-review', '--no-reuse', '--no-apply'];
  const options = { reject: false, stdin: 'ignore', env: { AAC_HOME: home } } as const;
  const { stdout, stderr, exitCode } = await inClone(options)`node ${AAC} run ${goal} ${flags} --json`;
  const proof: string[] = stdout ? JSON.parse(stdout).proof : [];
  const outcome = exitCode !== 0 ? 'refused' : proof.length > 0 ? 'proven' : 'unproven';
  return { commit: commit.slice(0, 8), goal, outcome, said: outcome === 'proven' ? undefined : stderr.slice(-900) };
}
