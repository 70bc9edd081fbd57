import { parseLines } from '../../support/aac.js';
import { project, type Turn } from '../project.js';

/** Each `test/NAME.sh` is one test, and its result is a line of TAP. */
export const RUNNER = `echo 'TAP version 13'; n=0; bad=0
for file in test/*.sh; do
  n=$((n + 1))
  if sh "$file"; then echo "ok $n $file"; else echo "not ok $n $file"; bad=1; fi
done
echo "1..$n"; exit $bad
`;
export const VERIFY = ['--verify', 'sh check'];
/** The goal names the file to mend. A resumed conversation is not told it again, and recalls the last one. */
const writes = (text: string): Turn => ({
  shell: `goal=$({ cat "$OUT/calls.ndjson"; echo "$AAC_GOAL"; } | grep -o 'Mend [a-z]*' | tail -1)
    mkdir -p src; echo ${text} > "src/\${goal#Mend }"`,
});
export const [REAL_FIX, WRONG_FIX] = [writes('right'), writes('other')];

/** A repository in which one commit mends each of `names`, and adds the test that shows it. */
export function history(plan: Record<string, Turn[]>, names = ['one', 'two'], settings = {}) {
  const box = project(plan, { settings });
  const commit = (message: string, files: Record<string, string>) => {
    for (const [path, text] of Object.entries(files)) box.write(path, text);
    return box.sh(`git add -A; git commit -qm '${message}'; git rev-parse HEAD`).trim();
  };
  const fix = (name: string, message = `Mend ${name}`) =>
    commit(message, { [`src/${name}`]: 'right\n', [`test/${name}.sh`]: `grep -q right src/${name}\n` });
  const broken = Object.fromEntries(names.map((name) => [`src/${name}`, 'wrong\n']));
  box.sh('git update-ref -d HEAD');
  commit('Start', { check: RUNNER, 'test/old.sh': 'test -e sum.js\n', ...broken });
  const fixes = names.map((name) => fix(name));

  function start(flags: string[]) {
    const started = box.start(['trial', ...(flags.includes('--verify') ? [] : VERIFY), ...flags]);
    const result = started.result.then((ended) => ({
      ...ended,
      json: flags.includes('--json') ? parseLines(ended.stdout)[0] : undefined,
    }));
    return { ...started, result };
  }
  const usual = (flags: string[]) => [
    ...['--agent', 'mine', '--models', Object.keys(plan).join(','), '--json'],
    ...(flags.some((flag) => /^--max-(cost|tokens)/.test(flag)) ? [] : ['--max-cost', '1']),
    ...flags,
  ];
  return {
    ...box,
    commit,
    fix,
    fixes,
    command: (...flags: string[]) => start(flags).result,
    mine: (...flags: string[]) => start(['--dry-run', '--json', ...flags]).result,
    startTrial: (...flags: string[]) => start(usual(flags)),
    trial: (...flags: string[]) => start(usual(flags)).result,
  };
}

export const scores = (answer: { models: { model: string; solved: number; tasks: number }[] }) =>
  answer.models.map(({ model, solved, tasks }) => `${model} ${solved}/${tasks}`);
