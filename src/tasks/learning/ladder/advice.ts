import type { OutcomeTable } from '../outcomes/table.js';
import { type Goal, type Recommendation, recommenderFor } from './recommend.js';

/** The share of wrong work that each kind of check passes. docs/savings.md says where the two come from. */
const FALSE_PASS = { failingTest: 0.1, greenSuite: 0.81 };

export interface Advice extends Recommendation {
  /** Only when the user named no rate, so that `false_pass` is an assumption. */
  green_suite?: Recommendation;
}

/** The best ladder depends on the user's check. When its rate is not known, both usual cases are answered. */
export function adviseLadder(table: OutcomeTable, { falsePass, target }: Partial<Goal>): Advice {
  const recommend = recommenderFor(table);
  if (falsePass !== undefined) return recommend({ falsePass, target });
  return {
    ...recommend({ falsePass: FALSE_PASS.failingTest, target }),
    green_suite: recommend({ falsePass: FALSE_PASS.greenSuite, target }),
  };
}
