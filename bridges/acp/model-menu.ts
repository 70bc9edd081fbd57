import { asObject, asObjects, asString, type JsonObject } from '../../protocol/json.js';

export interface Selector {
  /** The ID of its config option. An older agent has none, and takes `session/set_model`. */
  configId?: string;
  current?: string;
  values: string[];
}

/** The models and reasoning efforts that a session offers. */
export interface ModelMenu {
  model: Selector;
  effort?: Selector;
}

/** Reads the result of opening a session, or a change of its config options. */
export function readModelMenu(source: JsonObject): ModelMenu | undefined {
  const options = asObjects(source.configOptions);
  const model = options.find((option) => option.category === 'model' || option.id === 'model');
  const effort = options.find((option) => option.category === 'thought_level');
  if (model) return { model: selectorOf(model), effort: effort && selectorOf(effort) };
  const models = asObject(source.models);
  if (!models) return undefined;
  const values = asObjects(models.availableModels).flatMap((offer) => asString(offer.modelId) ?? []);
  return { model: { current: asString(models.currentModelId), values } };
}

function selectorOf(option: JsonObject): Selector {
  const choices = asObjects(option.options).flatMap((choice) => asObjects(choice.options ?? [choice]));
  return {
    configId: asString(option.id),
    current: asString(option.currentValue),
    values: choices.flatMap((choice) => asString(choice.value) ?? []),
  };
}
