/** What a model call throws when aac has stopped the agent. */
export class AacStopError extends Error {
  override readonly name = 'AacStopError';

  /** @param reason The limit, such as `max_cost`, or `loop`. */
  constructor(readonly reason: string) {
    super(`aac stopped the agent: ${reason}`);
  }
}
