import type { Models } from '../../../bridges/kit/sdk/guard.js';
import { type AiModel, guardedModel } from '../../../bridges/sdks/ai.js';
import { type AacOptions, linkFor } from './link.js';

export type { AacOptions };

/** A model for `generateText`, `streamText` or an agent, which aac meters, limits and routes among the given ones. */
export function withAac<Model extends AiModel>(
  models: Models<Model>,
  options: AacOptions = {},
): Pick<Model, keyof AiModel> {
  return guardedModel(models, linkFor(options)) as Model;
}
