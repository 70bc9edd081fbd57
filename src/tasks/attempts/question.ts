import { KINDS } from '../kinds.js';
import { type Attempt, startingCommit, type TaskState, type Trouble } from '../state.js';

const CODE = /```[\s\S]*?(```|$)|`[^`\n]*`/g;
const LIST_ITEM = /^\s*([-*+]|\w[.)])\s/;
/** A question mark that ends a sentence, as against one in an address or an expression. */
const ENDS_QUESTION = /[^\s?]\s?\?+[*_"')\]]*(\s|$)|[？؟]/;

/** A larger model would have to ask the same, so the climb stops. In a trial nobody could answer. */
export function questionTrouble(state: TaskState, attempt: Attempt): Trouble | undefined {
  const { kind, checks, isTrial } = state.spec;
  const mustChange = KINDS[kind].changesFiles && !checks.allowEmpty && !isTrial;
  const isIdle = attempt.changes.length === 0 || attempt.commit === commitBefore(state, attempt);
  const hasAsked = attempt.summary?.status === 'completed' && endsInQuestion(attempt.answer ?? '');
  return mustChange && isIdle && hasAsked
    ? { cause: 'question', detail: 'the agent changed nothing and asks a question' }
    : undefined;
}

/** A question that the agent goes on to answer itself is not at the end. Choices and a closing line may follow one. */
export function endsInQuestion(message: string): boolean {
  const paragraphs = message
    .replace(CODE, 'code')
    .trim()
    .split(/\n\s*\n/);
  const prose = paragraphs.flatMap((paragraph, index) => (LIST_ITEM.test(paragraph) ? [] : index));
  return paragraphs.slice(prose.at(-2) ?? 0).some((paragraph) => ENDS_QUESTION.test(paragraph));
}

/** The attempt whose question has no answer yet. */
export function openQuestion({ status, attempts }: TaskState): Attempt | undefined {
  return status === 'asked' ? attempts.findLast(({ cause, reply }) => cause === 'question' && !reply) : undefined;
}

/** Candidates that worked side by side may each have asked. */
export function answerQuestion({ attempts }: TaskState, answer: string): void {
  for (const attempt of attempts) if (attempt.cause === 'question') attempt.reply ??= answer;
}

function commitBefore(state: TaskState, { workspace, number }: Attempt): string {
  const earlier = state.attempts.findLast((each) => each.workspace === workspace && each.number < number);
  return earlier?.commit ?? startingCommit(state);
}
