// A policy of your own: goals that sound hard start on the top rung, and all others climb one rung at a time.
// Try it with `aac route --goal "Fix the race" --models small,large --policy ./policy.mjs`.
const SOUNDS_HARD = /\b(race|deadlock|migrat\w+|security)\b/i;

export default {
  name: 'hard-goals-first',
  version: '1',
  decide({ situation, candidates }) {
    const { point, goal = '', failure, loop, findings, follows } = situation;
    const rungs = candidates.filter(({ tier, blocked, standby }) => tier && !blocked && !standby);
    const place = rungs.findIndex(({ resource }) => resource === situation.rung);
    const use = ({ action, resource }, reason) => ({ action, resource, reason });

    if (point === 'end' || point === 'final') return { action: 'DONE', reason: 'agent_finished' };
    if (loop?.repeats >= 10) return { action: 'STOP', reason: 'loop' };
    if (findings.length > 0) return { action: 'NUDGE', reason: 'checker_findings', message: findings.join('\n\n') };
    if (rungs.length === 0) return { action: 'CONTINUE', reason: 'no_models' };
    if (failure?.kind === 'real') {
      return rungs[place + 1] ? use(rungs[place + 1], 'next_rung') : { action: 'STOP', reason: 'ladder_exhausted' };
    }
    if (failure) return { action: 'FALLBACK_TO_HARNESS', reason: 'not_the_models_failure' };
    if (!follows && point !== 'start') return { action: 'CONTINUE', reason: 'on_track' };
    if (place !== -1) return use(rungs[place], 'stay');
    return SOUNDS_HARD.test(goal) ? use(rungs.at(-1), 'goal_sounds_hard') : use(rungs[0], 'cheapest_first');
  },
};
