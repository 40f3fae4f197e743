import { Problem } from '@agent-center/runtime';
import protobuf from 'protobufjs/minimal.js';
import {
  type Attributes,
  checkSpanCount,
  FieldCount,
  isRead,
  millisecondsOf,
  READ_AT_EACH_END,
  type Span,
  STATUS_CODES,
} from './span.ts';

// A generated decoder would build every prompt and every nested value, without a pause. This reads one level at a
// time, and only where something is wanted. The field numbers are those of opentelemetry-proto.

const REQUEST = { resourceSpans: 1 };
const RESOURCE_SPANS = { resource: 1, scopeSpans: 2 };
const RESOURCE = { attributes: 1 };
const SCOPE_SPANS = { spans: 2 };
const SPAN = {
  traceId: 1,
  spanId: 2,
  parentId: 4,
  name: 5,
  start: 7,
  end: 8,
  attributes: 9,
  events: 11,
  status: 15,
  flags: 16,
};
const EVENT = { name: 2, attributes: 3 };
const STATUS = { message: 2, code: 3 };
const KEY_VALUE = { key: 1, value: 2 };
const ANY_VALUE = { string: 1, int: 3, double: 4 };

const WIRE_TYPE = { varint: 0, fixed64: 1, bytes: 2, fixed32: 5 };
const EMPTY = Buffer.alloc(0);

function readValue(reader: protobuf.Reader, wireType: number): Buffer | number {
  switch (wireType) {
    case WIRE_TYPE.bytes:
      return reader.bytes() as Buffer;
    case WIRE_TYPE.varint:
      return protobuf.util.LongBits.from(reader.int64()).toNumber();
    case WIRE_TYPE.fixed64:
      // The wire does not say whether these bytes are an integer or a double.
      return reader.skip(8).buf.subarray(reader.pos - 8, reader.pos) as Buffer;
    case WIRE_TYPE.fixed32:
      return reader.fixed32();
    default:
      throw new RangeError(`wire type ${wireType}`);
  }
}

/** One level of a message. A field that is missing, or has another type, reads as its default. */
class Fields {
  readonly #numbers: number[] = [];
  readonly #values: (Buffer | number)[] = [];

  constructor(
    bytes: Buffer,
    private readonly count: FieldCount,
  ) {
    const reader = protobuf.Reader.create(bytes);
    try {
      while (reader.pos < reader.len) {
        count.add();
        const tag = reader.uint32();
        if (tag >>> 3 === 0) throw new RangeError('field number 0');
        this.#numbers.push(tag >>> 3);
        this.#values.push(readValue(reader, tag & 7));
      }
    } catch (error) {
      if (error instanceof Problem) throw error;
      throw new Problem(
        'bad-request',
        "The body is not OTLP's protobuf. If it is JSON or gzipped, say so in Content-Type or Content-Encoding.",
      );
    }
  }

  has(field: number): boolean {
    return this.#numbers.includes(field);
  }

  number(field: number): number {
    const value = this.#values[this.#numbers.lastIndexOf(field)];
    return typeof value === 'number' ? value : 0;
  }

  bytes(field: number): Buffer {
    const value = this.#values[this.#numbers.lastIndexOf(field)];
    return typeof value === 'object' ? value : EMPTY;
  }

  text(field: number): string {
    const bytes = this.bytes(field);
    if (bytes.length <= 2 * READ_AT_EACH_END) return bytes.toString();
    return `${bytes.toString('utf8', 0, READ_AT_EACH_END)}\n${bytes.toString('utf8', bytes.length - READ_AT_EACH_END)}`;
  }

  fixed64(field: number): Buffer {
    const bytes = this.bytes(field);
    return bytes.length === 8 ? bytes : Buffer.alloc(8);
  }

  repeated(field: number): Buffer[] {
    return this.#values.filter(
      (value, index): value is Buffer => this.#numbers[index] === field && typeof value === 'object',
    );
  }

  message(field: number): Fields {
    return new Fields(this.bytes(field), this.count);
  }

  messages(field: number): Fields[] {
    return this.repeated(field).map((bytes) => new Fields(bytes, this.count));
  }
}

function textOf(value: Fields): string {
  if (value.has(ANY_VALUE.int)) return String(value.number(ANY_VALUE.int));
  if (value.has(ANY_VALUE.double)) return String(value.fixed64(ANY_VALUE.double).readDoubleLE());
  return value.text(ANY_VALUE.string);
}

function attributesOf(pairs: Fields[] = []): Attributes {
  const attributes: Attributes = {};
  for (const pair of pairs) {
    const key = pair.text(KEY_VALUE.key);
    if (isRead(key)) attributes[key] = textOf(pair.message(KEY_VALUE.value));
  }
  return attributes;
}

function spanOf(span: Fields, resource: Attributes): Span {
  const idOf = (field: number): string => span.bytes(field).toString('hex', 0, 17);
  const timeOf = (field: number): number => millisecondsOf(Number(span.fixed64(field).readBigUInt64LE()));
  const status = span.message(SPAN.status);
  const exception = span.messages(SPAN.events).findLast((event) => event.text(EVENT.name) === 'exception');
  return {
    traceId: idOf(SPAN.traceId),
    spanId: idOf(SPAN.spanId),
    parentId: idOf(SPAN.parentId),
    flags: span.number(SPAN.flags),
    name: span.text(SPAN.name),
    start: timeOf(SPAN.start),
    end: timeOf(SPAN.end),
    status: STATUS_CODES[status.number(STATUS.code)] ?? 'unset',
    statusMessage: status.text(STATUS.message),
    attributes: attributesOf(span.messages(SPAN.attributes)),
    exception: attributesOf(exception?.messages(EVENT.attributes)),
    resource,
  };
}

export function* decodeProtobuf(body: Buffer): Generator<Span | undefined> {
  let spanCount = 0;
  for (const bytes of new Fields(body, new FieldCount('around its spans')).repeated(REQUEST.resourceSpans)) {
    // A Collector's batch can have a resource for every span, so each resource has a count of its own.
    const around = new FieldCount('around its spans');
    const resourceSpans = new Fields(bytes, around);
    const sent = new Fields(
      resourceSpans.bytes(RESOURCE_SPANS.resource),
      new FieldCount('in one span or resource'),
    );
    const resource = attributesOf(sent.messages(RESOURCE.attributes));
    yield undefined;
    for (const scopeSpans of resourceSpans.repeated(RESOURCE_SPANS.scopeSpans)) {
      const spans = new Fields(scopeSpans, around).repeated(SCOPE_SPANS.spans);
      checkSpanCount((spanCount += spans.length));
      for (const span of spans)
        yield spanOf(new Fields(span, new FieldCount('in one span or resource')), resource);
    }
  }
}
