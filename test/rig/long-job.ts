import type { Scenario } from './scenario.js';

const GROWTH = 12_000;
const STEPS = 14;
/** About 24,000 characters: under every default cap, and three times the tuned one. */
const LONG_OUTPUT = `node -e "for (let n = 0; n < 600; n++) console.log('row ' + n + ' of a long listing, and some more')"`;
const ASKS_FOR_SUMMARY = /create a detailed summary|CONTEXT CHECKPOINT COMPACTION|anchored summary|state_snapshot/;

interface Trouble {
  /** From this step on, the small model repeats one failing call. */
  loopsFrom?: number;
  summaryFails?: boolean;
}

/** The prompt grows at every step. `compactedAt` is its size at each request for a summary. */
export function longJob({ loopsFrom = Infinity, summaryFails }: Trouble = {}) {
  const compactedAt: number[] = [];
  const summarisedBy: unknown[] = [];
  let [step, prompt] = [0, 20_000];
  const respond: Scenario['respond'] = ({ kind, text, body, size }) => {
    if (ASKS_FOR_SUMMARY.test(kind === 'side' ? JSON.stringify(body) : text.slice(-8000))) {
      if (summaryFails) return { error: { status: 400 } };
      compactedAt.push(prompt);
      summarisedBy.push(size);
      prompt = 20_000;
      return { text: '<summary>The job is half done.</summary>', usage: { input: 100, output: 50 } };
    }
    if (kind === 'side') return undefined;
    [step, prompt] = [step + 1, prompt + GROWTH];
    const usage = { input: 100, cache_read: prompt - 100, output: 50 };
    if (step > STEPS) return { text: 'The job is done.', usage };
    if (step >= loopsFrom && size === 'small') return { shell: 'node test.js', usage };
    return { shell: step === 1 ? LONG_OUTPUT : `echo ${step}`, usage };
  };
  return { scenario: { respond }, compactedAt, summarisedBy };
}
