import type { HookReader } from '../../../protocol/hooks.js';
import type { PluginAnswer, PluginMessage } from './message.js';

export const hookReader: HookReader = {
  visibility: { usage: 'request', steps: true, runningTools: false, cost: true },
  locate(payload) {
    const { session, cwd, moment, events } = payload as Partial<PluginMessage>;
    return typeof session === 'string' && moment && Array.isArray(events) ? { session, cwd, moment } : undefined;
  },
  createMemory: () => ({}),
  async answer(payload, host): Promise<PluginAnswer> {
    const { events, question } = payload as unknown as PluginMessage;
    for (const event of events) host.emit(event);
    const advice = question && (await host.advise(question));
    const warnings = host.takeWarnings();
    return { ...advice, ...(warnings && { warnings }) };
  },
};
