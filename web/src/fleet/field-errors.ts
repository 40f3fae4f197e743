import { ProblemError } from '@agent-center/client';
import { explain } from '../api/client.ts';

/** What to show under one field of a form. A failure that names no field goes under the `first`. */
export function errorOf(error: unknown, field: string, first = false): string | undefined {
  const errors = error instanceof ProblemError ? error.problem.errors : undefined;
  if (errors) return errors.find(({ loc }) => loc.split('.').includes(field))?.msg.replace(/^Send/, 'Use');
  return error && first ? explain(error) : undefined;
}
