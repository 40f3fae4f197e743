import { Problem } from '@agent-center/runtime';
import { checkSpanCount, FieldCount } from './span.ts';

const MAX_DEPTH = 200;
/** A span lies in { resourceSpans: [ { scopeSpans: [ { spans: [ … ] } ] } ] }. */
const SPAN_DEPTH = 7;
const BYTES_BETWEEN_PAUSES = 128 * 1024;

const byteOf = (character: string): number => character.charCodeAt(0);
const [QUOTE, BACKSLASH, COMMA] = [byteOf('"'), byteOf('\\'), byteOf(',')];
const [OPEN_OBJECT, CLOSE_OBJECT] = [byteOf('{'), byteOf('}')];
const [OPEN_ARRAY, CLOSE_ARRAY] = [byteOf('['), byteOf(']')];

export interface SplitJson {
  /** The request, in which each span is replaced by `{ "index": n }`. */
  outline: string;
  spans: Buffer[];
}

/** Follows brackets and strings, and nothing else. Whether the pieces are valid is left to `JSON.parse`. */
class Splitter {
  readonly #spans: Buffer[] = [];
  readonly #outline: string[] = [];
  position = 0;
  /** Where the span, or the piece of the outline, that is being read began. */
  #pieceStart = 0;
  #depth = 0;
  #isInString = false;
  #lastString = 0;
  #isInListOfSpans = false;
  /** Set while a span is being read. */
  #fieldsInSpan: FieldCount | undefined;
  readonly #fieldsAround = new FieldCount('around its spans');

  constructor(private readonly body: Buffer) {}

  advance(bytes: number): void {
    const { body } = this;
    const end = Math.min(body.length, this.position + bytes);
    let at = this.position;
    for (; at < end; at++) {
      const byte = body[at];
      if (this.#isInString) {
        if (byte === BACKSLASH) at++;
        else if (byte === QUOTE) this.#isInString = false;
      } else if (byte === QUOTE) {
        this.#isInString = true;
        this.#lastString = at;
      } else if (byte === COMMA) this.#countField();
      else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) this.#open(at);
      else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) this.#close(at);
    }
    this.position = at;
  }

  finish(): SplitJson {
    return {
      outline: this.#outline.join('') + this.body.toString('utf8', this.#pieceStart),
      spans: this.#spans,
    };
  }

  #countField(): void {
    (this.#fieldsInSpan ?? this.#fieldsAround).add();
  }

  #open(at: number): void {
    if (++this.#depth > MAX_DEPTH)
      throw new Problem('bad-request', `The body is nested over ${MAX_DEPTH} deep. Send flatter attributes.`);
    if (this.#depth === SPAN_DEPTH - 1)
      this.#isInListOfSpans =
        this.body[at] === OPEN_ARRAY &&
        this.body.toString('latin1', this.#lastString, this.#lastString + 7) === '"spans"';
    if (this.#depth === SPAN_DEPTH && this.#isInListOfSpans) {
      this.#outline.push(this.body.toString('utf8', this.#pieceStart, at));
      this.#pieceStart = at;
      this.#fieldsInSpan = new FieldCount('in one span or resource');
    }
    this.#countField();
  }

  #close(at: number): void {
    if (this.#depth-- !== SPAN_DEPTH || !this.#fieldsInSpan) return;
    this.#outline.push(`{"index":${this.#spans.length}}`);
    checkSpanCount(this.#spans.push(this.body.subarray(this.#pieceStart, at + 1)));
    this.#pieceStart = at + 1;
    this.#fieldsInSpan = undefined;
  }
}

/** Cuts the spans out of a request. `JSON.parse` cannot pause, and would take seconds over some whole bodies. */
export function* splitJson(body: Buffer): Generator<undefined, SplitJson> {
  const splitter = new Splitter(body);
  while (splitter.position < body.length) {
    splitter.advance(BYTES_BETWEEN_PAUSES);
    yield;
  }
  return splitter.finish();
}
