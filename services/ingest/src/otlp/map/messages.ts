import { MAX_OTLP_RUNS, type Message, MAX_SPANS_IN_MESSAGE, type TracedSpan } from '@agent-center/contracts';
import { mapInTurns } from '@agent-center/runtime';
import type { Envelope } from '../../posting/envelope.ts';
import { type Span, tooLarge } from '../decode/span.ts';
import { type RunContext, runOfSpan } from './run-of-span.ts';
import { hasValidIds, isOfAgent, toTracedSpan, type Trace, withUnmarkedFailure } from './traces.ts';

export interface Mapped {
  messages: Message[];
  /** How many spans were runs, were reduced to ids and numbers, were dropped whole, and had no valid ids. */
  counts: Record<'run' | 'reduced' | 'dropped' | 'rejected', number>;
}

export interface MapContext extends RunContext {
  newEnvelope: () => Envelope<undefined>;
}

/**
 * Turns one request's spans into messages. A trace's plain spans may link a model's span to its agent's, so their
 * ids go along. A trace that has only plain spans here is dropped whole.
 */
export async function messagesOfSpans(
  decoded: Iterable<Span | undefined>,
  context: MapContext,
): Promise<Mapped> {
  const counts = { run: 0, reduced: 0, dropped: 0, rejected: 0 };
  const traces = new Map<string, Trace>();
  const ofAgents = new Set<string>();
  await mapInTurns(decoded, (span) => {
    if (!span) return;
    if (!hasValidIds(span)) return void counts.rejected++;
    counts.dropped++;
    traces.set(span.traceId, (traces.get(span.traceId) ?? new Map<string, Span>()).set(span.spanId, span));
    if (isOfAgent(span)) ofAgents.add(span.traceId);
  });

  const runs: Span[] = [];
  const lastChildren = new Map<Span, Span>();
  const parts: { trace_id: string; spans: TracedSpan[] }[] = [];
  function* spansOfAgents(): Generator<[Span, Trace]> {
    for (const [traceId, trace] of traces)
      if (ofAgents.has(traceId)) for (const span of trace.values()) yield [span, trace];
  }
  await mapInTurns(spansOfAgents(), ([span, trace]) => {
    const traced = toTracedSpan(span, trace);
    const parent = trace.get(span.parentId);
    if (parent && span.end >= (lastChildren.get(parent)?.end ?? 0)) lastChildren.set(parent, span);
    const part = parts.at(-1);
    if (part?.trace_id === span.traceId && part.spans.length < MAX_SPANS_IN_MESSAGE) part.spans.push(traced);
    else parts.push({ trace_id: span.traceId, spans: [traced] });
    counts.dropped--;
    counts[traced.is_run ? 'run' : 'reduced']++;
    if (traced.is_run && runs.push(span) > MAX_OTLP_RUNS)
      throw tooLarge(`The request has over ${MAX_OTLP_RUNS} agent or workflow spans.`);
  });

  // An inner span ends first. Its card is thus the one that is raised, and names the agent in which the error arose.
  runs.sort((a, b) => a.end - b.end || b.start - a.start);
  const { newEnvelope } = context;
  const fires: Message[] = [];
  const reports = await mapInTurns(runs, (span): Message => {
    const { report, failure } = runOfSpan(withUnmarkedFailure(span, lastChildren.get(span)), context);
    if (failure) fires.push({ kind: 'fire', ...newEnvelope(), ...failure });
    // A report's key need only be unique within its run. A repeat from a wrong clock would otherwise move its times.
    return { kind: 'run', ...newEnvelope(), idempotency_key: 'span', report };
  });
  const trees = await mapInTurns(parts, (part): Message => ({ kind: 'spans', ...newEnvelope(), ...part }));
  // A worker needs a run before its tokens, and a trace's spans before it judges their failures.
  return { messages: [...reports, ...trees, ...fires], counts };
}
