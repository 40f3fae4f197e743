import { ProblemError, UnreachableError } from './errors.ts';
import { pause } from './timing.ts';

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 5000;
/** Ours for "later", and those of a proxy whose server is away. */
const PASSING = [408, 429, 502, 503, 504];

export type Failure = ProblemError | UnreachableError;

export function isFailure(error: unknown): error is Failure {
  return error instanceof ProblemError || error instanceof UnreachableError;
}

export function mayPass({ status }: Failure): boolean {
  return status === undefined || PASSING.includes(status);
}

/** Only a refusal of ours is final. Whatever a proxy says while the server is away will change. */
export function isFinal(error: Failure): boolean {
  return error instanceof ProblemError && error.status < 500 && !mayPass(error);
}

/** The header holds seconds or, from some proxies, a date. */
export function retryAfterMs(headers: Headers | undefined): number {
  const value = headers?.get('retry-after') ?? '';
  return Math.max(0, /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now()) || 0;
}

/** With jitter, so that a restarted server is not met by every client at once. */
export function backoffMs(earlierFailures: number): number {
  return Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** earlierFailures) * (0.5 + Math.random() / 2);
}

/** Gives up with the last failure once the time is spent, or at once if `Retry-After` lies beyond it. */
export async function retrying<Value>(
  attempt: () => Promise<Value>,
  retryForMs: number,
  signal?: AbortSignal,
): Promise<Value> {
  const deadline = performance.now() + retryForMs;
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!isFailure(error) || !mayPass(error)) throw error;
      const [asked, left] = [retryAfterMs(error.headers), deadline - performance.now()];
      if (asked >= left) throw error;
      await pause(Math.min(left, asked + backoffMs(failures)), signal);
    }
  }
}
