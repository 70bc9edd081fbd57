import type { AgentEvent } from '../../../protocol/events.js';

/** Hooks and stream tell of the same work. This picks what only the stream knows. */
export class StreamShare {
  /** Whether hooks give the usage. */
  metered = true;
  private readonly searches = new Set<unknown>();

  includes(event: AgentEvent): boolean {
    switch (event.type) {
      case 'tool':
        // The provider runs a search, so no hook sees it.
        if (event.name === 'web_search') this.searches.add(event.id);
        return event.name === 'web_search';
      case 'tool_result':
        return this.searches.delete(event.id);
      case 'usage':
      case 'gap':
      case 'step':
        return !this.metered;
      default:
        return true;
    }
  }
}
