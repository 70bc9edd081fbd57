import type { Models } from '../../../bridges/kit/sdk/guard.js';
import { type AacMiddleware, type ChatModel, guardingMiddleware } from '../../../bridges/sdks/langchain.js';
import { type AacOptions, linkFor } from './link.js';

export type { AacOptions };

/** Middleware with which aac meters and limits an agent, and routes its requests among the given models. */
export function withAac(models: Models<ChatModel>, options: AacOptions = {}): AacMiddleware {
  return guardingMiddleware(models, linkFor(options));
}
