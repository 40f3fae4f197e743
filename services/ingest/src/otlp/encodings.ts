import type { IncomingMessage } from 'node:http';
import type { ProblemDocument } from '@agent-center/contracts';
import type { ProblemFormat } from '@agent-center/runtime';
import protobuf from 'protobufjs/minimal.js';
import { decodeJson } from './decode/json.ts';
import { decodeProtobuf } from './decode/protobuf.ts';
import type { Decoder } from './decode/span.ts';

export interface PartialSuccess {
  rejectedSpans: number;
  errorMessage: string;
}

/** One of OTLP's two encodings. A request is answered in its own, and an error is a google.rpc.Status. */
export interface Encoding extends ProblemFormat {
  decode: Decoder;
  success: (partial?: PartialSuccess) => string | Uint8Array;
}

/** The google.rpc.Code for each HTTP status. Any other is INVALID_ARGUMENT. */
const RPC_CODES: Record<number, number> = { 401: 16, 403: 7, 413: 8, 429: 8, 500: 13, 503: 14 };
const rpcCodeOf = ({ status }: ProblemDocument): number => RPC_CODES[status] ?? 3;
const statusOf = (problem: ProblemDocument): object => ({
  code: rpcCodeOf(problem),
  message: problem.detail,
});

const varintTag = (field: number): number => field << 3;
const bytesTag = (field: number): number => (field << 3) | 2;

/** Both a Status and a partial success have a number as their first field, and a text as their second. */
function numberAndText(number: number, text: string): Uint8Array {
  return protobuf.Writer.create()
    .uint32(varintTag(1))
    .uint32(number)
    .uint32(bytesTag(2))
    .string(text)
    .finish();
}

const PROTOBUF: Encoding = {
  contentType: 'application/x-protobuf',
  decode: decodeProtobuf,
  success: (partial) =>
    partial
      ? protobuf.Writer.create()
          .uint32(bytesTag(1))
          .bytes(numberAndText(partial.rejectedSpans, partial.errorMessage))
          .finish()
      : '',
  format: (problem) => numberAndText(rpcCodeOf(problem), problem.detail),
};

export const JSON_ENCODING: Encoding = {
  contentType: 'application/json',
  decode: decodeJson,
  success: (partial) =>
    JSON.stringify({
      partialSuccess: partial && { ...partial, rejectedSpans: String(partial.rejectedSpans) },
    }),
  format: (problem) => JSON.stringify(statusOf(problem)),
};

/** A request in neither encoding may come from any client, so its error is both a problem document and a Status. */
export const EITHER_ERROR: ProblemFormat = {
  contentType: 'application/problem+json',
  format: (problem) => JSON.stringify({ ...problem, ...statusOf(problem) }),
};

export function encodingOf({ headers }: IncomingMessage): Encoding | undefined {
  const type = headers['content-type']?.split(';', 1)[0]?.trim().toLowerCase();
  if (type === 'application/protobuf') return PROTOBUF;
  return [PROTOBUF, JSON_ENCODING].find(({ contentType }) => contentType === type);
}
