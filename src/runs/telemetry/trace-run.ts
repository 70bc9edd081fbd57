import { type Context, defaultTextMapGetter, defaultTextMapSetter, ROOT_CONTEXT } from '@opentelemetry/api';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import type { Environment } from '../../../protocol/bridge.js';
import type { Settings } from '../../settings/schema.js';
import type { Run } from '../../supervisor/loop/run.js';
import { messageOf } from '../../system/setup-error.js';
import { RunSpans } from './run-spans.js';
import { startTracing, type Tracing } from './tracing.js';

const propagator = new W3CTraceContextPropagator();
/** The runs of this process that are under way. */
const open = new Map<string, Context>();
let started: Promise<Tracing | undefined> | undefined;

/** Sends a run's spans, under its parent run's or `TRACEPARENT`'s. Gives the warnings, and never throws. */
export async function traceRun(
  { env, settings }: { env: Environment; settings: Settings },
  run: Run,
  parent: string | undefined,
): Promise<string[]> {
  started ??= startTracing();
  const tracing = await started.catch(messageOf);
  if (typeof tracing === 'string') return [`no spans are sent: ${tracing}`];
  if (tracing === undefined) return [];

  const inherited = { traceparent: env.TRACEPARENT, tracestate: env.TRACESTATE };
  const above = open.get(parent ?? '') ?? propagator.extract(ROOT_CONTEXT, inherited, defaultTextMapGetter);
  const spans = new RunSpans(tracing.tracer, run, above, settings.telemetry.content);
  const passedOn: Record<string, string> = {};
  propagator.inject(spans.context, passedOn, defaultTextMapSetter);
  for (const [name, value] of Object.entries(passedOn)) run.agentEnv[name.toUpperCase()] = value;

  const warn = (failure: string): void => run.warn(`some spans were not sent: ${failure}`, 'telemetry');
  tracing.listeners.add(warn);
  open.set(run.id, spans.context);
  run.watch({
    name: 'span exporter',
    logged: (entry) => spans.logged(entry),
    async finished(summary) {
      open.delete(run.id);
      tracing.listeners.delete(warn);
      spans.end(summary);
      // Only the last run waits, so a dead collector does not hold up a task between its attempts.
      const failure = open.size === 0 ? await tracing.flush(settings.telemetry.flush_timeout) : undefined;
      if (failure !== undefined) warn(failure);
    },
  });
  return [];
}
