// The public API. Whatever is exported here must keep working in every later release.
export type { Action, Tier } from '../protocol/actions.js';
export type { Bridge, Host, Launch, LineVerdict, Session, SteeringHost, Visibility } from '../protocol/bridge.js';
export type { Decision } from '../protocol/decision.js';
export type { AgentEvent, DecisionRequest } from '../protocol/events.js';
export type { Experience } from '../protocol/experience.js';
export type { Summary } from '../protocol/summary.js';
export type { Candidate, Policy, PolicyInput, Proposal, Situation } from './controller/policy.js';
export { rulePolicy } from './controller/rules/rule-policy.js';
export { createRuntime, type Runtime, type RuntimeOptions } from './runs/runtime.js';
export { type Adapter, BRIDGE_API } from './settings/adapters/adapter.js';
export { type BridgeFinding, type BridgeSamples, checkBridge } from './settings/adapters/conformance.js';
