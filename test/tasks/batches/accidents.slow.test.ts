import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { dice, PATIENT, ROUNDS, SEED } from '../../faults/effort.js';
import { until } from '../../support/aac.js';
import { graphProject, states } from './stages.js';

const [STAGES, STEPS, KILLS] = [7, 3, 2];
/** Each request leaves a line. The job is kept in the workspace, where a conversation that goes on finds it. */
const agent = {
  steps: STEPS,
  shell: `echo >> "$OUT/requests"; job=$(printf '%s\\n' "$AAC_GOAL" | sed -n 's/^do://p' | head -1); eval "$job"`,
};

function randomGraph({ below }: ReturnType<typeof dice>) {
  const nodes: { id: string; needs: string[]; behind: string[]; isDoomed: boolean; isCommand: boolean }[] = [];
  for (let index = 0; index < STAGES; index += 1) {
    const needed = nodes.filter(() => below(3) === 0);
    const behind = [...new Set(needed.flatMap((need) => [need.id, ...need.behind]))];
    nodes.splice(below(index + 1), 0, {
      ...{ id: `s${index}`, needs: needed.map(({ id }) => id), behind },
      ...{ isDoomed: index > 1 && below(5) === 0, isCommand: below(5) === 0 },
    });
  }
  return nodes;
}

const seeds = Array.from({ length: 4 * ROUNDS }, (_, round) => SEED * 7919 + round * 104_729);

test.each(seeds)('order, payment and budget hold through failures and kill -9 (seed %i)', PATIENT, async (seed) => {
  const random = dice(seed);
  const nodes = randomGraph(random);
  const [jobs, cap] = [1 + random.below(3), seeds.indexOf(seed) % 2 === 0 ? 1000 : 7 + random.below(4)];
  const p = graphProject({ small: [agent] });
  const lines = (name: string) => (existsSync(p.outside(name)) ? p.read(p.outside(name)).split('\n').slice(0, -1) : []);
  const stages = nodes.map(({ id, needs, behind, isDoomed, isCommand }) => {
    const early = behind.map((need) => `test -e ${need} || echo ${id} >> "$OUT/early"; `).join('');
    const job = `echo ${id} >> "$OUT/worked"; ${early}touch ${id}`;
    return { id, needs, verify: isDoomed ? 'false' : 'true', ...(isCommand ? { run: job } : { goal: `do: ${job}` }) };
  });
  const workOf = (id: string) => lines('worked').filter((line) => line === id).length;

  const workWhenOver = new Map<string, number>();
  let args = [...p.flagsFor(stages), '--jobs', `${jobs}`, '--repairs', '0', '--max-steps', `${cap}`];
  for (let kill = 0; kill < KILLS; kill += 1) {
    const { child, soFar, result } = p.startRaw(args);
    const mark = lines('worked').length + 1 + random.below(STEPS + 2);
    await until(() => lines('worked').length >= mark || child.exitCode !== null);
    // Any moment must do, so the test does not depend on how much happens meanwhile.
    await sleep(random.below(300));
    child.kill('SIGKILL');
    await result;
    const [, id] = /batch (\w+):/.exec(soFar().stderr) ?? [];
    for (const [name, state] of Object.entries(states(await p.json(['status', id]))))
      if (['passed', 'failed'].includes(state) && !workWhenOver.has(name)) workWhenOver.set(name, workOf(name));
    args = ['--resume', id];
  }
  const { summary, stderr } = await p.raw(args);
  expect(summary, stderr).toBeDefined();
  const ended = states(summary);

  expect(lines('early')).toEqual([]);
  for (const { id, needs, isDoomed, isCommand } of nodes) {
    if (needs.some((need) => ended[need] !== 'passed')) expect([id, workOf(id)]).toEqual([id, 0]);
    else if (cap === 1000) expect(['passed', 'failed', ...(isCommand ? ['waiting'] : [])], stderr).toContain(ended[id]);
    if (isDoomed) expect(ended[id]).not.toBe('passed');
    if (isCommand) expect(workOf(id)).toBeLessThanOrEqual(1);
  }
  for (const [id, work] of workWhenOver) expect([id, workOf(id)]).toEqual([id, work]);
  // Each job may have one request under way when the cap is reached, and one that a kill keeps from being counted.
  expect(summary.steps).toBeLessThan(cap + jobs);
  expect(lines('requests').length).toBeLessThanOrEqual(summary.steps + KILLS * jobs);
});
