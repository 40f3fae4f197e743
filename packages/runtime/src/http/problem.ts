import { type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse, STATUS_CODES } from 'node:http';
import { describeErrors, type FieldError, type ProblemDocument } from '@agent-center/contracts';
import { pathOf } from './request.ts';

/** The codes are part of the API: each is the end of a problem's `type`. */
const STATUSES = {
  'bad-request': 400,
  unauthenticated: 401,
  forbidden: 403,
  'not-found': 404,
  'method-not-allowed': 405,
  conflict: 409,
  'too-large': 413,
  'unsupported-encoding': 415,
  invalid: 422,
  'rate-limited': 429,
  internal: 500,
  unavailable: 503,
} as const;

export const PROBLEM_CODES = Object.keys(STATUSES);

interface Extras {
  errors?: FieldError[];
  owner?: string;
  headers?: OutgoingHttpHeaders;
  cause?: unknown;
}

/** An error that is sent as a problem document. Models read `detail`, so it should say what to do instead. */
export class Problem extends Error {
  readonly status: number;

  constructor(
    readonly code: keyof typeof STATUSES,
    detail: string,
    readonly extras: Extras = {},
  ) {
    super(detail);
    this.status = STATUSES[code];
  }
}

export function invalid(errors: FieldError[]): Problem {
  return new Problem('invalid', describeErrors(errors), { errors });
}

export function unauthenticated(detail: string): Problem {
  return new Problem('unauthenticated', detail, {
    headers: { 'www-authenticate': 'Bearer realm="agent-center"' },
  });
}

export function retryAfter(ms: number): OutgoingHttpHeaders {
  return { 'retry-after': String(Math.max(1, Math.ceil(ms / 1000))) };
}

export function unavailable(detail: string, cause?: unknown): Problem {
  return new Problem('unavailable', detail, { headers: retryAfter(1000), cause });
}

export function toProblemDocument(
  { code, status, message, extras }: Problem,
  instance: string,
): ProblemDocument {
  return {
    type: `urn:agent-center:problem:${code}`,
    title: STATUS_CODES[status] ?? code,
    status,
    detail: message,
    instance,
    errors: extras.errors,
    owner: extras.owner,
  };
}

export interface ProblemFormat {
  contentType: string;
  format: (problem: ProblemDocument) => string | Uint8Array;
}

const formats = new WeakMap<ServerResponse, ProblemFormat>();

/** For a route whose protocol has its own form of error. */
export function formatProblemsAs(res: ServerResponse, format: ProblemFormat): void {
  formats.set(res, format);
}

export function sendProblem(req: IncomingMessage, res: ServerResponse, problem: Problem): void {
  const { status, extras } = problem;
  const own = formats.get(res);
  const body = (own?.format ?? JSON.stringify)(toProblemDocument(problem, pathOf(req)));
  res.writeHead(status, {
    ...extras.headers,
    'content-type': own?.contentType ?? 'application/problem+json',
    'content-length': Buffer.byteLength(body),
  });
  res.end(body);
}
