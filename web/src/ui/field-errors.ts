import { ProblemError } from '@agent-center/client';
import { explain } from '../api/client.ts';

/** What to show under one field of a form. A failure that names no field goes under the `first`. */
export function errorOf(error: unknown, field: string, first = false): string | undefined {
  const errors = error instanceof ProblemError ? error.problem.errors : undefined;
  if (errors) return errors.find(({ loc }) => loc.split('.').includes(field))?.msg.replace(/^Send/, 'Use');
  return error && first ? explain(error) : undefined;
}

/** What to show for a failure that none of these fields will. */
export function errorOutside(error: unknown, fields: readonly string[]): string | undefined {
  return error && !fields.some((field) => errorOf(error, field)) ? explain(error) : undefined;
}
