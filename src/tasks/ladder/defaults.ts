import type { Bridge, Environment } from '../../../protocol/bridge.js';
import { findProgram } from '../../system/find-program.js';

/** What aac takes where the user named nothing, and the sentence that says so. */
export interface Default<Value> {
  value: Value;
  reason: string;
}

/** The harnesses on PATH that can be given a task. */
export function installedAgents(bridges: readonly Bridge[], env: Environment): string[] {
  return bridges
    .filter(({ executable, taskCommand }) => taskCommand && executable && findProgram(executable, env))
    .map(({ name }) => name);
}

export function defaultAgent(bridges: readonly Bridge[], env: Environment): Default<string> | undefined {
  const [only, other] = installedAgents(bridges, env);
  if (only === undefined || other !== undefined) return undefined;
  return { value: only, reason: `the agent is ${only}, the only harness that is installed` };
}

export function defaultLadder({ name, models }: Bridge): Default<string[]> | undefined {
  if (models === undefined) return undefined;
  const { small, large } = models;
  return {
    value: [small, large],
    reason: `the models are ${small} and ${large}, the small and the large one of ${name}`,
  };
}
