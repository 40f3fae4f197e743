import type { ProblemDocument } from '@agent-center/contracts';

/** The server refused. The message is the problem's `detail`, which says what to do. */
export class ProblemError extends Error {
  constructor(
    readonly problem: ProblemDocument,
    readonly headers: Headers,
  ) {
    super(problem.detail);
  }

  get status(): number {
    return this.problem.status;
  }
}

/** No answer came, or what answered is not Agent Center. */
export class UnreachableError extends Error {
  constructor(
    readonly url: string,
    reason: string,
    cause?: unknown,
  ) {
    super(`Agent Center cannot be reached at ${url} (${reason}).`, { cause });
  }
}
