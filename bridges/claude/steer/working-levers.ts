import type { Host } from '../../../protocol/bridge.js';
import type { Lever } from '../../../protocol/capabilities.js';
import { LEVERS } from '../levers.js';

/** The levers that this version of Claude Code, as it was started, has not failed at. */
export class WorkingLevers {
  list = LEVERS;

  constructor(private readonly host: Pick<Host, 'warn'>) {}

  has(lever: Lever): boolean {
    return this.list.includes(lever);
  }

  giveUp(levers: readonly Lever[], reason: string): void {
    const lost = levers.filter((lever) => this.has(lever));
    if (lost.length === 0) return;
    this.list = this.list.filter((lever) => !lost.includes(lever));
    this.host.warn(`Claude Code ${reason}, so aac goes on without these levers: ${lost.join(', ')}.`);
  }
}
