import type { Tracer } from '@opentelemetry/api';
import { ExportResultCode, getBooleanFromEnv, getStringFromEnv, getStringListFromEnv } from '@opentelemetry/core';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor, type SpanExporter } from '@opentelemetry/sdk-trace-base';
import { VERSION } from '../../system/package/paths.js';
import { codeOf, messageOf } from '../../system/setup-error.js';

export interface Tracing {
  tracer: Tracer;
  /** Each is told why spans could not be sent. */
  listeners: Set<(failure: string) => void>;
  /** Sends what is queued. Gives the reason if that failed, or was not over in time. */
  flush(timeoutMs: number): Promise<string | undefined>;
}

/** The SDK as the `OTEL_*` variables set it up, or nothing if they switch it off. It is not registered globally. */
export async function startTracing(): Promise<Tracing | undefined> {
  const exporters = getStringListFromEnv('OTEL_TRACES_EXPORTER') ?? ['otlp'];
  if (getBooleanFromEnv('OTEL_SDK_DISABLED') || exporters.includes('none')) return undefined;
  if (!exporters.includes('otlp'))
    throw new Error(`OTEL_TRACES_EXPORTER is ${exporters.join()}, and aac has only otlp`);

  const listeners: Tracing['listeners'] = new Set();
  const otlp = await otlpExporter();
  const exporter: SpanExporter = {
    export: (spans, done) =>
      otlp.export(spans, (result) => {
        if (result.code === ExportResultCode.FAILED) for (const listener of listeners) listener(reasonOf(result.error));
        done(result);
      }),
    shutdown: () => otlp.shutdown(),
  };
  const processor = new BatchSpanProcessor(exporter);
  const resource = defaultResource()
    .merge(resourceFromAttributes({ 'service.name': 'aac', 'service.version': VERSION }))
    .merge(detectResources({ detectors: [envDetector] }));
  const provider = new BasicTracerProvider({ resource, spanProcessors: [processor] });

  return {
    tracer: provider.getTracer('aac', VERSION),
    listeners,
    flush: (timeoutMs) =>
      new Promise((resolve) => {
        const timer = setTimeout(resolve, timeoutMs, 'the collector did not take them within telemetry.flush_timeout');
        // The processor does not wait for a batch that was already on its way; the exporter does.
        processor
          .forceFlush()
          .then(() => otlp.forceFlush?.())
          .then(
            () => resolve(undefined),
            (error) => resolve(reasonOf(error)),
          )
          .finally(() => clearTimeout(timer));
      }),
  };
}

async function otlpExporter(): Promise<SpanExporter> {
  const protocol =
    getStringFromEnv('OTEL_EXPORTER_OTLP_TRACES_PROTOCOL') ?? getStringFromEnv('OTEL_EXPORTER_OTLP_PROTOCOL');
  if (protocol === 'http/json')
    return new (await import('@opentelemetry/exporter-trace-otlp-http')).OTLPTraceExporter();
  if (protocol === undefined || protocol === 'http/protobuf')
    return new (await import('@opentelemetry/exporter-trace-otlp-proto')).OTLPTraceExporter();
  throw new Error(`the OTLP protocol is ${protocol}, and aac has only http/protobuf and http/json`);
}

function reasonOf(error: unknown): string {
  return messageOf(error) || (codeOf(error) ?? 'no reason given');
}
