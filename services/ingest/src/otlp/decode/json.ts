import { isRecord } from '@agent-center/contracts';
import { Problem } from '@agent-center/runtime';
import { type Attributes, clipped, isRead, millisecondsOf, type Span, STATUS_CODES } from './span.ts';
import { splitJson } from './split-json.ts';

type JsonObject = Record<string, unknown>;

function notOtlp(why: string): Problem {
  return new Problem(
    'bad-request',
    `The body is not OTLP's JSON: ${why}. Send one object with resourceSpans.`,
  );
}

/** The parser's own message is left out, because it quotes the body, which may be a prompt. */
function parseObject(text: string): JsonObject {
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch {
    throw notOtlp('it cannot be parsed');
  }
  if (!isRecord(parsed)) throw notOtlp('it or one of its spans is not an object');
  return parsed;
}

function listOf(parent: unknown, field: string): JsonObject[] {
  const list = (isRecord(parent) ? parent[field] : undefined) ?? [];
  if (!Array.isArray(list) || !list.every(isRecord)) throw notOtlp(`${field} is not a list of objects`);
  return list;
}

const textOf = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? clipped(String(value)) : '';

function attributesOf(parent: unknown): Attributes {
  const attributes: Attributes = {};
  for (const { key, value } of listOf(parent, 'attributes'))
    if (isRead(key) && isRecord(value))
      attributes[key] = textOf(value.stringValue ?? value.intValue ?? value.doubleValue);
  return attributes;
}

/** OTLP asks for the code's number, but protobuf's own JSON has its name, and people write that without its prefix. */
function statusOf(code: string): Span['status'] {
  const written = code.toLowerCase().replace('status_code_', '');
  return STATUS_CODES.find((name, number) => written === String(number) || written === name) ?? 'unset';
}

function spanOf(span: JsonObject, resource: Attributes): Span {
  const status = isRecord(span.status) ? span.status : {};
  return {
    traceId: textOf(span.traceId).toLowerCase(),
    spanId: textOf(span.spanId).toLowerCase(),
    parentId: textOf(span.parentSpanId).toLowerCase(),
    flags: Number(textOf(span.flags)),
    name: textOf(span.name),
    start: millisecondsOf(Number(textOf(span.startTimeUnixNano))),
    end: millisecondsOf(Number(textOf(span.endTimeUnixNano))),
    status: statusOf(textOf(status.code)),
    statusMessage: textOf(status.message),
    attributes: attributesOf(span),
    exception: attributesOf(listOf(span, 'events').findLast(({ name }) => name === 'exception')),
    resource,
  };
}

export function* decodeJson(body: Buffer): Generator<Span | undefined> {
  const { outline, spans } = yield* splitJson(body);
  const request = parseObject(outline.replace(/^\ufeff/, ''));
  // Unknown fields are ignored, but ignoring this one would lose every span without a word.
  if ('resource_spans' in request) throw notOtlp('its names are not in lowerCamelCase');
  for (const resourceSpans of listOf(request, 'resourceSpans')) {
    const resource = attributesOf(resourceSpans.resource);
    for (const scopeSpans of listOf(resourceSpans, 'scopeSpans'))
      for (const { index } of listOf(scopeSpans, 'spans')) {
        const span = spans[Number(index)];
        if (!span) throw notOtlp('the name "spans" is written with escapes');
        yield spanOf(parseObject(span.toString()), resource);
      }
    yield undefined;
  }
}
