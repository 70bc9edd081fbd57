import { hash } from 'node:crypto';
import type { LearnedMemory } from '../../../controller/learned/memory.js';
import { planLadder } from '../../../controller/learned/plan.js';
import type { Policy } from '../../../controller/policy.js';
import type { RunContext } from '../../../runs/context.js';
import { loadPolicy } from '../../../settings/policies/load-policy.js';
import { teamUrl } from '../../../system/redaction/team-url.js';
import { repositoryOf } from '../../../system/repository.js';
import { messageOf } from '../../../system/setup-error.js';
import type { OutcomeRow } from '../outcomes/outcome.js';
import { pooledOutcomes } from '../outcomes/sources.js';
import { buildMemory } from './build-memory.js';
import { climb } from './climb.js';
import { type ProjectPolicies, projectPolicies } from './project-policies.js';
import { type ProjectRecord, projectRecord } from './project-record.js';
import { type PolicyId, type PolicyTask, saveTask } from './records.js';

/** A module has a thread of its own, which the tasks of a batch share. */
const LOADED = new Map<string, Promise<Policy>>();

export interface TaskToLearnFrom {
  /** The `task_id` of its outcomes. It also seeds the policy, so a resumed task draws as before. */
  id: string;
  ladder: readonly string[];
  goal?: string;
  /** The value of `--policy`, if it was given. */
  policyFlag?: string;
}

export interface TaskLearning {
  policy: Policy;
  /** To be recorded before the first decision. Absent when the store cannot be read. */
  memory?: { type: 'memory'; memory: LearnedMemory };
  warnings: string[];
  task: TaskToLearnFrom;
  policies?: ProjectPolicies;
}

/** The project's active policy and what it has learned. This boundary fails open, to the context's own policy. */
export async function startLearning(context: RunContext, task: TaskToLearnFrom): Promise<TaskLearning> {
  try {
    const record = projectRecord(context);
    const { changes, history } = record;
    const policies = await projectPolicies(context, changes, task.policyFlag);
    const policy = policies.chosen_by === 'promotion' ? await loaded(policies.active) : context.policy;
    const { outcomes, warning } = await outcomesToLearnFrom(context, record);
    const memory = buildMemory({
      ladder: task.ladder,
      outcomes: outcomes.filter((row) => row.task_id !== task.id),
      history: history.filter((past) => past.task !== task.id),
      seed: hash('sha1', task.id, 'buffer').readUInt32BE(),
      exploration: context.settings.learning.exploration,
    });
    return {
      policy,
      memory: { type: 'memory', memory },
      warnings: policies.warnings.concat(warning ?? []),
      task,
      policies,
    };
  } catch (error) {
    const warning = `what was learned cannot be used (${messageOf(error)}); the policy ${context.policy.name} decides`;
    return { policy: context.policy, warnings: [warning], task };
  }
}

/** Runs the candidate in shadow, and stores how the task was decided. This boundary fails open, with warnings. */
export async function finishLearning(
  context: RunContext,
  { task, policies, memory: event }: TaskLearning,
  { hadError }: { hadError: boolean },
): Promise<string[]> {
  if (policies === undefined || event === undefined || task.ladder.length === 0) return [];
  const { active, candidate } = policies;
  const { memory } = event;
  const warnings: string[] = [];
  const shadowOf = async (policy: PolicyId): Promise<PolicyTask['shadow']> => {
    try {
      const options = { policy: await loaded(policy), ladder: task.ladder, goal: task.goal, memory };
      const { rungs, faulted } = climb(context, { ...options, attempt: () => false });
      if (!faulted) return { policy, rungs };
      warnings.push(`the policy ${policy.name} failed in shadow`);
    } catch (error) {
      warnings.push(messageOf(error));
    }
    return { policy, rungs: null };
  };
  const hasPlanned = active.name === 'learned' && memory.breaker === null;
  const record: PolicyTask = {
    task: task.id,
    active,
    ladder: task.ladder,
    breaker: memory.breaker,
    had_error: hadError,
    exploration_usd: hasPlanned ? planLadder(memory).exploration_usd : 0,
    shadow: candidate && (await shadowOf(candidate)),
  };
  try {
    saveTask(context.home, repositoryOf(context.cwd).identity, record);
  } catch (error) {
    warnings.push(`this task was not added to the policy's record: ${messageOf(error)}`);
  }
  return warnings;
}

async function outcomesToLearnFrom(
  context: RunContext,
  { repository, outcomes }: ProjectRecord,
): Promise<{ outcomes: OutcomeRow[]; warning?: string }> {
  if (teamUrl(context.env) === undefined) return { outcomes };
  try {
    return { outcomes: (await pooledOutcomes(context, repository)).rows };
  } catch (error) {
    return { outcomes, warning: `${messageOf(error)}; the policy learns from this machine's tasks alone` };
  }
}

function loaded({ name, version }: PolicyId): Promise<Policy> {
  const key = `${name}@${version}`;
  const policy = LOADED.get(key) ?? loadPolicy(name);
  LOADED.set(key, policy);
  return policy;
}
