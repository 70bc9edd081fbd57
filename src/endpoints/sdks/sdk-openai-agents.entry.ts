import { type AgentsModel, guardedModel } from '../../../bridges/sdks/openai-agents.js';
import { type AacOptions, linkFor } from './link.js';

export type { AacOptions };

/** A model for an `Agent`, which aac meters, limits and routes among the given ones. Their keys are their IDs. */
export function withAac<Model extends AgentsModel>(
  models: Readonly<Record<string, Model>>,
  options: AacOptions = {},
): Pick<Model, keyof AgentsModel> {
  return guardedModel(models, linkFor(options)) as Model;
}
