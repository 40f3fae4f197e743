import { ProblemError, UnreachableError } from '@agent-center/client';
import { Transport } from '@agent-center/client/core';

/** The API sets the page's <base> to the path that everything is hosted under. */
export const api = new Transport({ url: document.baseURI });

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ProblemError && error.status === status;
}

/** Describes an error for the person using the dashboard. */
export function errorMessage(error: unknown): string {
  if (error instanceof UnreachableError) return 'The server cannot be reached.';
  return error instanceof Error ? error.message : String(error);
}
