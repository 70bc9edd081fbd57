import { existsSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHECK, FIXED } from '../project.js';
import { gitFolder, killedAt, ONCE, scripted } from './checkout.js';

/** Three commits and a side branch, which all differ in the files that may get uncommitted work, and a stash. */
const HISTORY = `mkdir lib; echo stable > stable; echo '*.log' > .gitignore
  for version in 1 2 3; do
    for f in unstaged staged gone tool crlf lib/deep; do printf 'top\\n\\n%s\\n\\nend\\n' $version > $f; done
    git add -A; git commit -qm $version; done
  git checkout -qb side HEAD~1; echo side >> unstaged; echo side > untracked; git add -A; git commit -qm side
  git checkout -q main; echo stashed >> stable; git stash -q`;

/** By the path that each leaves dirty. */
const DIRT = {
  unstaged: 'echo mine >> unstaged',
  staged: 'echo staged >> staged; git add staged; echo later >> staged',
  gone: 'rm gone',
  tool: 'chmod +x tool',
  crlf: `echo 'crlf text=auto' > .git/info/attributes; printf 'top\\r\\n\\r\\n3\\r\\n\\r\\nend\\r\\n' > crlf`,
  'lib/deep': 'git update-index --assume-unchanged lib/deep; echo hidden >> lib/deep; chmod 640 lib/deep',
  untracked: 'echo notes > untracked',
  'keys/secret': 'mkdir -m 700 keys; echo secret > keys/secret; chmod 600 keys/secret',
  binary: "printf '\\000\\377' > binary",
  link: 'ln -s stable link',
  'run.log': 'echo ignored > run.log',
};

const COMMANDS = [
  ...[
    'checkout -b fix main',
    'checkout side',
    'checkout -f HEAD~2',
    'checkout main -- .',
    'checkout side -- .',
    'checkout .',
  ],
  ...[
    'reset --hard',
    'reset --hard HEAD~1',
    'reset --hard main~2',
    'reset main',
    'reset --soft side',
    'restore -s main .',
  ],
  ...['revert --no-edit HEAD', 'revert -n HEAD', 'rebase --onto main HEAD', 'switch --orphan new', 'rm -rq --cached .'],
  ...[
    'stash',
    'stash -u',
    'stash pop',
    'stash clear',
    'clean -fdx',
    'add -A',
    'commit -am work',
    'branch -D main side',
  ],
  ...[
    'gc --prune=now',
    'config core.hooksPath x',
    'tag v9',
    'sparse-checkout set lib',
    'show main:unstaged > unstaged',
  ],
  ...['diff main | git apply -R', 'worktree add ../extra', 'push "$OUT/project" HEAD:refs/heads/pushed'],
].map((command) => `git ${command}`);
const FILE_COMMANDS = [
  'echo new > new',
  'mkdir -p a/b; echo x > a/b/c',
  'rm -rf .git',
  'git init -q inner',
  'touch *',
  'sed -i.bak s/^top/agent/ unstaged; rm unstaged.bak',
];

const scenarios = fc.record({
  dirt: fc.subarray(Object.entries(DIRT), { minLength: 3 }),
  script: fc.array(fc.constantFrom(...COMMANDS, ...FILE_COMMANDS), { minLength: 1, maxLength: 6, size: 'max' }),
  // A task renames about 25 times. The agent can also kill aac between two of its commands.
  kill: fc.oneof(fc.record({ atRename: fc.integer({ min: 1, max: 25 }) }), fc.record({ atCommand: fc.nat(6) })),
});

test.each(
  fc
    .sample(scenarios, { seed: 14, numRuns: Number(process.env.SCENARIOS ?? 30) })
    .map((each, index) => [index, each] as const),
)(
  'leaves the user’s work and repository whole through random commands and a kill (%i)',
  async (_, { dirt, script, kill }) => {
    const killer = '[ -e "$OUT/killed" ] || { touch "$OUT/killed"; kill -9 $(cat "$OUT/pid"); exit; }';
    const lines = 'atCommand' in kill ? script.toSpliced(kill.atCommand, 0, killer) : script;
    // Some commands take away the file that is to be fixed.
    const p = scripted([...lines, 'cp "$OUT/project/sum.js" "$OUT/project/stable" .'].join('\n'));
    p.sh([HISTORY, ...dirt.map(([, line]) => line)].join('\n'));
    const [files, repository] = [p.files(), gitFolder(p)];
    const story = JSON.stringify({ dirt: dirt.map(([path]) => path), script, kill });

    const started = p.startTask([...ONCE, '--verify', CHECK], {
      env: 'atRename' in kill ? killedAt(kill.atRename, p.root) : {},
    });
    p.write(p.outside('pid'), String(started.child.pid));
    let ended = await started.result;
    expect(gitFolder(p), story).toBe(repository);
    if (ended.exitCode === null) {
      const [unfinished] = (await p.json(['worktrees', 'list'])).tasks;
      if (unfinished) ended = await p.raw(['--resume', unfinished.task]);
      else if (p.read('sum.js') !== FIXED) ended = await p.task(ONCE);
    }

    const now = p.files();
    const withoutAgent = (content?: string) => content?.replace(/^(\d+ )agent/, '$1top');
    for (const path of ['stable', ...dirt.map(([each]) => each)])
      expect(withoutAgent(now[path]), `${path} after ${story}\n${ended.stderr}`).toBe(files[path]);
    expect([now['sum.js'], existsSync(p.path('.aac-draft'))], `${story}\n${ended.stderr}`).toEqual([
      `644 ${FIXED}`,
      false,
    ]);
    expect(gitFolder(p), story).toBe(repository);
  },
);
