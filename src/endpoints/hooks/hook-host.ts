import { GrowingFile } from '../../../bridges/kit/growing-file.js';
import type { Environment } from '../../../protocol/bridge.js';
import type { Decision } from '../../../protocol/decision.js';
import type { AgentEvent, DecisionRequest } from '../../../protocol/events.js';
import type { Advice, HookHost, LogNews } from '../../../protocol/hooks.js';
import { LIMIT_NAMES } from '../../../protocol/limit-names.js';
import type { Stop } from '../../../protocol/summary.js';
import { gauges } from '../../controller/limits.js';
import type { Run } from '../../supervisor/loop/run.js';
import { createDecider } from '../../supervisor/steering/decider.js';
import type { Redact } from '../../system/redaction/redact.js';
import { plainLine } from '../../system/text/plain-text.js';
import { stopText } from '../../system/text/summary-text.js';
import { gaugeText } from './gauge-text.js';
import type { HookSession } from './session-file.js';

/** A resumed session's log may be huge, and only its end can belong to this run. */
const FIRST_READ_BYTES = 4 * 2 ** 20;
const CONTENT_FIELDS = ['text', 'input', 'output', 'error', 'detail'];

export interface HookCall extends Pick<HookHost, 'place' | 'joinsLate' | 'isNewRun' | 'statedUsd'> {
  deadline: number;
  env: Environment;
  redact: Redact | undefined;
}

/** What a bridge gets for one hook. Past the deadline it is given nothing to say, and the next hook says it. */
export function createHookHost(run: Run, session: HookSession, call: HookCall): HookHost {
  const { place, joinsLate, isNewRun, statedUsd, deadline, env, redact } = call;
  const decide = createDecider(run, [], { cwd: session.cwd, env });
  const isLate = (): boolean => Date.now() >= deadline;
  const applied = ({ id, conversation }: Decision): void =>
    void run.report({ type: 'receipt', conversation, decision: id, status: 'applied' });

  async function advise(request: DecisionRequest, { stopOnly = false } = {}): Promise<Advice> {
    const conversation = request.conversation ?? place.session;
    const decision = await decide({ ...request, conversation });
    const { stop } = run.state;
    if (!stop) remark(run, decision);
    if (!stop && decision.action === 'NUDGE' && decision.message) session.nudges.push(decision);
    if (isLate()) return {};
    if (stop) {
      applied(decision);
      return { stop: stopAdvice(stop) };
    }
    if (stopOnly) return {};
    const due = session.nudges.filter((nudge) => nudge.conversation === conversation);
    session.nudges = session.nudges.filter((nudge) => !due.includes(nudge));
    for (const nudge of due) applied(nudge);
    return due.length > 0 ? { message: due.map(({ message }) => message).join('\n\n') } : {};
  }

  return {
    place,
    joinsLate,
    isNewRun,
    statedUsd,
    env,
    memory: session.memory,
    since: session.since,
    advise,
    // The harness deals with a used-up plan itself: only the user's own limits stop a session.
    emit: (event) =>
      void run.report(masked(event.type === 'quota' ? { ...event, exhausted: undefined } : event, redact)),
    warn: (text) => run.warn(text),
    readLog: (path) => readLog(path, session.offsets),
    takeWarnings() {
      const texts = isLate() ? [] : session.warnings.splice(0);
      return texts.map((text) => `aac: ${plainLine(text)}`).join('\n') || undefined;
    },
  };
}

/** The user, who can step in, hears of what the model is nudged about. */
function remark(run: Run, { action, reason }: Decision): void {
  const near = gauges(run.state).find(({ name }) => reason === `near_${name}`);
  if (near) run.warn(`this session has used ${gaugeText(near)}`);
  else if (reason === 'loop_detected') run.warn('the agent is repeating a call with the same result, and is told so');
  else if (action === 'STOP' && reason === 'loop')
    run.warn('the agent is still in its loop; you may want to interrupt it');
}

function stopAdvice(stop: Stop): string {
  const limit = LIMIT_NAMES.find((name) => name === stop.reason);
  const lift = `To go on for an hour, run \`aac lift 1h\` in another terminal; or change limits.${limit} in aac.yaml.`;
  const remedy = limit ? ` ${lift}` : stop.reason === 'team_budget' ? '' : ' Send a prompt to go on.';
  return `aac: ${plainLine(stopText(stop))}.${remedy}`;
}

function readLog(path: string, offsets: Map<string, number>): LogNews {
  const file = new GrowingFile(path, offsets.get(path));
  const isFirst = file.offset === 0;
  if (isFirst) file.offset = Math.max(0, file.size - FIRST_READ_BYTES);
  const lines = file.read();
  offsets.set(path, file.offset);
  return { lines, isFirst };
}

function masked(event: AgentEvent, redact: Redact | undefined): AgentEvent {
  if (!redact) return event;
  const maskText = (_: string, value: unknown): unknown => (typeof value === 'string' ? redact(value) : value);
  const content = Object.entries(event).filter(([key, value]) => CONTENT_FIELDS.includes(key) && value !== undefined);
  return { ...event, ...JSON.parse(JSON.stringify(Object.fromEntries(content), maskText)) };
}
