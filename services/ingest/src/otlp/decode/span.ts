import { MAX_OTLP_SPANS } from '@agent-center/contracts';
import { Problem } from '@agent-center/runtime';

/** The only attributes that are read. Prompts and completions are in others, and so go no further than the decoder. */
const ATTRIBUTES = [
  'service.name',
  'gen_ai.operation.name',
  'gen_ai.agent.name',
  'gen_ai.workflow.name',
  'gen_ai.usage.input_tokens',
  'gen_ai.usage.output_tokens',
  'gen_ai.usage.prompt_tokens',
  'gen_ai.usage.completion_tokens',
  'openinference.span.kind',
  'agent.name',
  'llm.token_count.prompt',
  'llm.token_count.completion',
  'error.type',
  'exception.type',
  'exception.message',
  'exception.stacktrace',
] as const;
type AttributeName = (typeof ATTRIBUTES)[number];

/** Numbers are text here too, since senders write them either way. */
export type Attributes = Partial<Record<AttributeName, string>>;

const NAMES = new Set<unknown>(ATTRIBUTES);
export const isRead = (name: unknown): name is AttributeName => NAMES.has(name);

export const STATUS_CODES = ['unset', 'ok', 'error'] as const;

/** What is read of a span, in either encoding. Its ids are in lower case, and have not been checked. */
export interface Span {
  traceId: string;
  spanId: string;
  parentId: string;
  flags: number;
  name: string;
  /** In milliseconds, by the sender's clock. */
  start: number;
  end: number;
  status: (typeof STATUS_CODES)[number];
  statusMessage: string;
  attributes: Attributes;
  /** Those of its last `exception` event. */
  exception: Attributes;
  resource: Attributes;
}

/** A decoder gives `undefined` between spans wherever its caller may pause it. */
export type Decoder = (body: Buffer) => Iterable<Span | undefined>;

export const READ_AT_EACH_END = 128_000;

/** Bounds the work on a huge text. Far less is kept in the end, once its secrets have been scrubbed. */
export function clipped(text: string, atEachEnd = READ_AT_EACH_END): string {
  if (text.length <= 2 * atEachEnd) return text;
  return `${text.slice(0, atEachEnd)}\n${text.slice(-atEachEnd)}`;
}

/** A time that is not a 64-bit number counts as unset, which is 0. */
export function millisecondsOf(nanoseconds: number): number {
  return nanoseconds > 0 && nanoseconds <= 2 ** 64 ? Math.round(nanoseconds / 1e6) : 0;
}

/** A span is read without a pause, and so are the lists around the spans. These bound how long either takes. */
export const MAX_FIELDS = { 'in one span or resource': 50_000, 'around its spans': 200_000 };

const SMALLER_BATCHES = 'Send smaller batches, such as with OTEL_BSP_MAX_EXPORT_BATCH_SIZE=512.';

export function tooLarge(what: string): Problem {
  return new Problem('too-large', `${what} ${SMALLER_BATCHES}`);
}

export function checkSpanCount(spans: number): void {
  if (spans > MAX_OTLP_SPANS) throw tooLarge(`The request has over ${MAX_OTLP_SPANS} spans.`);
}

/** Counts the fields that are read, and refuses the request at the limit. */
export class FieldCount {
  #left: number;

  constructor(private readonly place: keyof typeof MAX_FIELDS) {
    this.#left = MAX_FIELDS[place];
  }

  add(): void {
    if (--this.#left < 0)
      throw tooLarge(`The request has over ${MAX_FIELDS[this.place]} fields ${this.place}.`);
  }
}
