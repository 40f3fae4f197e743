import type { TracedSpan } from '@agent-center/contracts';
import type { Attributes, Span } from '../decode/span.ts';

/** The spans of one trace that came in one request, by their ids. */
export type Trace = Map<string, Span>;

const TRACE_ID = /^(?!0+$)[\da-f]{32}$/;
const SPAN_ID = /^(?!0+$)[\da-f]{16}$/;
/** The two flags that together say that a span's parent is in another process. */
const REMOTE_PARENT = 0x300;
const MAX_PLAIN_ANCESTORS = 32;
const MAX_TOKENS = 1e12;

export const hasValidIds = ({ traceId, spanId }: Span): boolean =>
  TRACE_ID.test(traceId) && SPAN_ID.test(spanId);

function localParentOf({ parentId, flags }: Span): string | undefined {
  return SPAN_ID.test(parentId) && (flags & REMOTE_PARENT) !== REMOTE_PARENT ? parentId : undefined;
}

export const operationOf = ({ attributes }: Span): string =>
  attributes['gen_ai.operation.name']?.trim().toLowerCase() ?? '';
const kindOf = ({ attributes }: Span): string =>
  attributes['openinference.span.kind']?.trim().toUpperCase() ?? '';

function countOf(sent = ''): number | undefined {
  const count = Math.round(Number(sent.trim() || NaN));
  return count >= 0 && count <= MAX_TOKENS ? count : undefined;
}

function tokensOf(sent: Attributes): Pick<TracedSpan, 'input_tokens' | 'output_tokens'> {
  return {
    input_tokens: countOf(
      sent['gen_ai.usage.input_tokens'] ??
        sent['gen_ai.usage.prompt_tokens'] ??
        sent['llm.token_count.prompt'],
    ),
    output_tokens: countOf(
      sent['gen_ai.usage.output_tokens'] ??
        sent['gen_ai.usage.completion_tokens'] ??
        sent['llm.token_count.completion'],
    ),
  };
}

/** Whether it follows either convention, and is not a plain span such as that of an HTTP request or a query. */
export function isOfAgent(span: Span): boolean {
  if (operationOf(span) || kindOf(span)) return true;
  const { input_tokens, output_tokens } = tokensOf(span.attributes);
  return (input_tokens ?? output_tokens) !== undefined;
}

/** Whether only plain spans lie above it, as when a web server runs a chain. A parent that is absent could be either. */
function isOutermost(span: Span, trace: Trace): boolean {
  let parentId = localParentOf(span);
  for (let step = 0; parentId && step < MAX_PLAIN_ANCESTORS; step++) {
    const parent = trace.get(parentId);
    if (!parent || isOfAgent(parent)) return false;
    parentId = localParentOf(parent);
  }
  return !parentId;
}

export function isRun(span: Span, trace: Trace): boolean {
  const [operation, kind] = [operationOf(span), kindOf(span)];
  if (operation === 'invoke_agent' || operation === 'invoke_workflow' || kind === 'AGENT') return true;
  return kind === 'CHAIN' && isOutermost(span, trace);
}

/**
 * When a model's call ends a run of the OpenAI Agents SDK, only the call's span is marked, and the agent's says that
 * all went well. The agent did not get over that error if it did nothing afterwards.
 */
export function withUnmarkedFailure(run: Span, lastChild: Span | undefined): Span {
  const hasFailed =
    lastChild?.status === 'error' && lastChild.statusMessage.startsWith('Error getting response: ');
  return hasFailed && run.status !== 'error'
    ? { ...run, status: 'error', statusMessage: lastChild.statusMessage }
    : run;
}

export function toTracedSpan(span: Span, trace: Trace): TracedSpan {
  return {
    id: span.spanId,
    parent: localParentOf(span),
    start: span.start,
    end: span.end,
    is_run: isRun(span, trace) || undefined,
    ...tokensOf(span.attributes),
  };
}
