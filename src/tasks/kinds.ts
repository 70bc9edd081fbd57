import type { TaskRecord } from '../store/task-records/records.js';

/** All that sets one kind of task apart from another. */
export interface Kind {
  /** Its result is a change to files, which needs a check and proof. Otherwise the files are thrown away. */
  changesFiles: boolean;
  /** The agent's last message is judged. */
  needsAnswer: boolean;
  /** Its check must fail, on a test that it adds. */
  endsRed?: boolean;
  /** Its status once it has passed. */
  success: 'verified' | 'answered';
  /** Follows the goal in the prompt. */
  instruction?: string;
}

export const KINDS: Record<TaskRecord['kind'], Kind> = {
  change: { changesFiles: true, needsAnswer: false, success: 'verified' },
  test: {
    changesFiles: true,
    needsAnswer: false,
    endsRed: true,
    success: 'verified',
    instruction:
      "Change only test files. The new test must fail on today's code and pass once the work is done, which somebody else will do. Leave the existing tests as they are.",
  },
  question: {
    changesFiles: false,
    needsAnswer: true,
    success: 'answered',
    instruction: 'Answer in your last message, and change no file.',
  },
};
