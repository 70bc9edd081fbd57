import { normalDraw, seededRandom } from '../../controller/learned/random.js';
import type { OutcomeRow } from '../learning/outcomes/outcome.js';

/** Made-up models, cheapest first: the log-odds of solving a task of middling difficulty, and the dollars for it. */
export const SIMULATED_MODELS = [
  { model: 'simulated-small', skill: 0.5, usd: 0.05 },
  { model: 'simulated-large', skill: 1.2, usd: 0.2 },
  { model: 'simulated-frontier', skill: 2, usd: 1 },
];
const DIFFICULTY_SPREAD = 2.5;

/** A hard task is hard for every model, and costs each of them more. */
export function simulateOutcomes(tasks: number, seed: number): OutcomeRow[] {
  const random = seededRandom(seed);
  return Array.from({ length: tasks }, (_, task) => {
    const difficulty = normalDraw(random);
    return SIMULATED_MODELS.map(({ model, skill, usd }) => ({
      task_id: `task-${task + 1}`,
      model,
      resolved: random() < 1 / (1 + Math.exp(DIFFICULTY_SPREAD * difficulty - skill)),
      cost_usd: usd * Math.exp(0.3 * (difficulty + normalDraw(random))),
    }));
  }).flat();
}
