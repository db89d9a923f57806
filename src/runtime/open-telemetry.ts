import {
  defaultTextMapGetter,
  defaultTextMapSetter,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import { OTLPTraceExporter as GrpcExporter } from '@opentelemetry/exporter-trace-otlp-grpc';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import type { Tracing } from '../engine/tracing.ts';
import { clock } from '../model/clock.ts';
import { keyBy } from '../model/lists.ts';
import { Refusal } from '../model/refusal.ts';
import type { Settings } from './settings.ts';

const EXPORTERS = { grpc: GrpcExporter, 'http/json': JsonExporter, 'http/protobuf': ProtobufExporter };

const propagator = new W3CTraceContextPropagator();

const contextOf = (traceparent: string | undefined) =>
  propagator.extract(ROOT_CONTEXT, { traceparent }, defaultTextMapGetter);

function traceparentOf(span: Span): string {
  const headers = { traceparent: '' };
  propagator.inject(trace.setSpan(ROOT_CONTEXT, span), headers, defaultTextMapSetter);
  return headers.traceparent;
}

const markFailed = (span: Span, code: string) =>
  span.setAttribute('error.type', code).setStatus({ code: SpanStatusCode.ERROR });

/** The SDK reads its endpoint, headers, sampler and batching from the standard variables itself. */
export function startTracing({ protocol, reachesReceivers }: NonNullable<Settings['tracing']>) {
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'postrider' }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(new EXPORTERS[protocol]())],
  });
  const tracer = provider.getTracer('postrider');

  const tracing: Tracing = {
    async publishing({ route, accountId, parent }, publish) {
      const attributes = { 'http.route': route, 'postrider.account_id': accountId };
      const span = tracer.startSpan('publish', { kind: SpanKind.SERVER, attributes }, contextOf(parent));
      try {
        return await publish(span.isRecording() ? traceparentOf(span) : undefined);
      } catch (error) {
        markFailed(span, error instanceof Refusal ? error.code : 'internal');
        throw error;
      } finally {
        span.end();
      }
    },

    async attempting(endpoint, { events, deliveryId, attempt: number }, attempt) {
      const traced = events.filter(({ traceparent }) => traceparent);
      if (traced.length === 0) return attempt();
      // A batch shows in the trace of each call that published into it.
      const spans = [...keyBy(traced, ({ traceparent }) => traceparent).values()].map((event) => {
        const attributes = {
          'postrider.account_id': endpoint.accountId,
          'postrider.endpoint_id': endpoint._id,
          'postrider.delivery_id': deliveryId,
          'postrider.event_id': event.id,
          'postrider.event_type': event.type,
        };
        const parent = contextOf(event.traceparent);
        if (number === 1)
          tracer.startSpan('wait', { attributes, startTime: event.createdAt }, parent).end(clock.date());
        const request = { 'postrider.attempt': number, 'server.address': new URL(endpoint.url).hostname };
        return tracer.startSpan(
          'attempt',
          { kind: SpanKind.CLIENT, attributes: { ...attributes, ...request } },
          parent,
        );
      });
      const outcome = await attempt(reachesReceivers ? { traceparent: traceparentOf(spans[0] as Span) } : undefined);
      for (const span of spans) {
        if (outcome.responseCode) span.setAttribute('http.response.status_code', outcome.responseCode);
        if (outcome.error) markFailed(span, outcome.error);
        span.end();
      }
      return outcome;
    },
  };
  return { tracing, stop: () => provider.shutdown() };
}
