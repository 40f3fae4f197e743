import {
  type Fire,
  Link,
  LONGEST,
  type Post,
  runIdOfSpan,
  type RunReport,
  shortenBody,
  storable,
} from '@agent-center/contracts';
import { fenced } from '@agent-center/contracts/fenced';
import type { Scrub } from '@agent-center/secrets/scrubber';
import { oneLine } from '../../webhooks/normalize-post.ts';
import type { Span } from '../decode/span.ts';
import { groupKeyOf, originOf } from './folding.ts';
import { errorOf, interruptionOf, type SpanError } from './span-error.ts';
import { operationOf } from './traces.ts';

const DAY_MS = 86_400_000;
/** No exporter holds a span back for so long, and a run that was dated so early could be pruned at once. */
const MAX_DELAY_MS = 7 * DAY_MS;
const MAX_DURATION_MS = 365 * DAY_MS;
/** More of a name is scrubbed than is kept, so that a secret at the cut is still recognised. */
const SCRUBBED_OF_NAME = 2000;

export interface RunContext {
  now: number;
  scrub: Scrub;
  /** The setting TRACE_URL_TEMPLATE. */
  linkTemplate?: string;
}

export interface RunOfSpan {
  report: RunReport;
  failure?: Pick<Fire, 'post' | 'idempotency_key' | 'span'>;
}

/** A span from a clock that is plainly wrong ends now, and keeps its duration. */
function timesOf({ start, end }: Span, now: number): Pick<RunReport, 'started_at' | 'at'> {
  const duration = end >= start && end - start <= MAX_DURATION_MS ? end - start : 0;
  const endedAt = end <= now && end >= now - MAX_DELAY_MS ? end : now;
  return { started_at: new Date(endedAt - duration).toISOString(), at: new Date(endedAt).toISOString() };
}

function nameOf(span: Span): string {
  const {
    'gen_ai.agent.name': agent,
    'gen_ai.workflow.name': workflow,
    'agent.name': openInference,
  } = span.attributes;
  const names = [
    ...(operationOf(span) === 'invoke_workflow' ? [workflow, agent] : [agent, openInference]),
    span.name.replace(/^invoke_(agent|workflow)\b/, ''),
    span.resource['service.name'],
  ];
  return names.find((name) => name?.trim()) ?? '';
}

function linkOf(
  { traceId, spanId, start, end }: Span,
  service: string,
  template: string,
): string | undefined {
  const values = { trace_id: traceId, span_id: spanId, service, start_ms: start, end_ms: end };
  const link = Object.entries(values).reduce(
    (filled, [name, value]) => filled.replaceAll(`{${name}}`, encodeURIComponent(value)),
    template,
  );
  return Link.safeParse(link).data;
}

/** A stack usually has the message in it. If it is too long, its middle goes. */
function bodyOf({ type, message, stack }: SpanError): string {
  const heading =
    stack.includes(message) && stack.includes(type) ? '' : [type, message].filter(Boolean).join(': ');
  const text = `${heading}\n${stack.replace(/^\n/, '')}`.trim();
  return text && shortenBody(fenced(storable(text)));
}

/** What an agent's or a workflow's span reports, and the post of its failure. Every text is scrubbed before it is cut. */
export function runOfSpan(span: Span, { now, scrub, linkTemplate }: RunContext): RunOfSpan {
  const { traceId, spanId } = span;
  const run_id = runIdOfSpan(traceId, spanId);
  const name = oneLine(scrub.field('name', nameOf(span).slice(0, SCRUBBED_OF_NAME)), LONGEST.name) || 'agent';
  const service = oneLine(
    scrub.field('service', span.resource['service.name']?.slice(0, SCRUBBED_OF_NAME) ?? ''),
    60,
  );
  const link = linkTemplate && linkOf(span, service, linkTemplate);
  const report = { run_id, name, link, ...timesOf(span, now) };

  const sent = errorOf(span);
  const interruption = sent && interruptionOf(sent);
  if (!sent || interruption) return { report: { ...report, state: 'done', detail: interruption } };

  const error = scrub.field('exception', { ...sent });
  error.type = oneLine(error.type, 100);
  const summary = [error.type, error.message.split('\n', 1)[0]].filter(Boolean).join(': ');
  const post: Post = {
    type: 'run.failed',
    title: oneLine(summary ? `${name} failed: ${summary}` : `${name} failed`, LONGEST.title),
    body: bodyOf(error),
    category: 'activity',
    priority: 'high',
    group_key: groupKeyOf(service, name, error),
    source: { app: 'opentelemetry', link },
    metadata: { trace_id: traceId, span_id: spanId, ...(service && { service }) },
    run_id,
  };
  return {
    report: { ...report, state: 'failed', detail: oneLine(summary, LONGEST.detail) || undefined },
    failure: {
      post,
      idempotency_key: `span ${run_id}`,
      span: { trace_id: traceId, id: spanId, origin: originOf(error) },
    },
  };
}
