import { randomBytes } from 'node:crypto';
import { agentSpan, encode, modelSpan, span, type TestSpan } from '../../test/support/spans.ts';
import { prose } from './prose.ts';

const TURNS = 4;
/** The agent's span, and for each turn a step, a model's call, its HTTP request and a tool's call. */
export const SPANS_IN_TRACE = 1 + 4 * TURNS;
export const TOKENS_IN_TRACE = 1000 * TURNS;
/** An SDK's batch has up to 512 spans. */
export const TRACES_IN_BATCH = 30;
const FAILS_ONE_IN = 30;

function trace(index: number): TestSpan[] {
  const stacktrace = `Traceback (most recent call last):\n${prose(1500)}\nTimeoutError: No answer`;
  const agent = agentSpan(`support-${index % 5}`, {
    attributes: { 'gen_ai.input.messages': prose(500), 'gen_ai.conversation.id': crypto.randomUUID() },
    exception: index % FAILS_ONE_IN ? undefined : { type: 'TimeoutError', message: 'No answer', stacktrace },
  });
  const turns = Array.from({ length: TURNS }, () => {
    const step = span({ parent: agent });
    const model = modelSpan(TOKENS_IN_TRACE / TURNS, 80, {
      parent: step,
      attributes: {
        'gen_ai.provider.name': 'openai',
        'gen_ai.request.model': 'gpt-5',
        'gen_ai.request.temperature': 0.2,
        'gen_ai.response.id': crypto.randomUUID(),
        'gen_ai.response.finish_reasons': ['tool_call'],
        'gen_ai.input.messages': JSON.stringify([{ role: 'user', content: prose(2500) }]),
        'gen_ai.output.messages': JSON.stringify([{ role: 'assistant', content: prose(400) }]),
      },
    });
    const http = {
      'http.request.method': 'POST',
      'url.full': 'https://api.example.com/v1',
      'http.response.status_code': 200,
    };
    const tool = {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': 'search',
      'gen_ai.tool.call.result': prose(600),
    };
    return [span({ parent: model, attributes: http }), model, span({ parent: step, attributes: tool }), step];
  });
  return [...turns.flat(), agent];
}

/**
 * Returns a maker of two requests that together hold new traces. Half of the traces are divided between the two.
 * Encoding takes as long as a server's decoding, so it is done once, and only the traces' ids are written anew.
 */
export function batchMaker(encoding: 'protobuf' | 'json'): () => Buffer[] {
  const traces = Array.from({ length: 2 * TRACES_IN_BATCH }, (_, index) => trace(index));
  const cutOf = (index: number): number => [SPANS_IN_TRACE, 0, 8, 9][index % 4];
  const idBytes = (id: string): Buffer => Buffer.from(id, encoding === 'json' ? 'utf8' : 'hex');
  const halves = [
    traces.flatMap((spans, index) => spans.slice(0, cutOf(index))),
    traces.flatMap((spans, index) => spans.slice(cutOf(index))),
  ].map((spans) => {
    const body = encode(spans, encoding);
    const places = traces.map(([first]) => {
      const id = idBytes(first.spanContext().traceId);
      const found: number[] = [];
      for (let at = -1; (at = body.indexOf(id, at + 1)) >= 0;) found.push(at);
      return found;
    });
    return { body, places };
  });

  return () => {
    const ids = traces.map(() => idBytes(randomBytes(16).toString('hex')));
    return halves.map(({ body, places }) => {
      const copy = Buffer.from(body);
      places.forEach((offsets, index) => offsets.forEach((offset) => ids[index].copy(copy, offset)));
      return copy;
    });
  };
}
