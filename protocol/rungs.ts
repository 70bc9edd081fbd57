// Only these words count as an effort, because some providers put a date after `@` in a model's ID.
const EFFORT_SUFFIX = /@(none|minimal|low|medium|high|xhigh|max)$/;

export interface Rung {
  model: string;
  effort?: string;
}

/** A rung of the ladder is a model, or a model at a reasoning effort: `sonnet@high`. */
export function parseRung(id: string): Rung {
  const match = EFFORT_SUFFIX.exec(id);
  return match ? { model: id.slice(0, match.index), effort: match[1] } : { model: id };
}
