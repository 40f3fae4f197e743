import { ProblemError } from '@agent-center/client';
import type { FieldError } from '@agent-center/contracts';
import { errorMessage } from '../api/client.ts';

const fieldErrorsOf = (error: unknown): FieldError[] | undefined =>
  error instanceof ProblemError ? error.problem.errors : undefined;

/** The server tells a program what to send, but a person only fills in a form. */
const forPerson = (message: string): string => message.replace(/(^|\. )Send /g, '$1Use ');

/** Names a field as a form would: "match.source_app" becomes "Source app". */
function labelOf(loc: string): string {
  const name = (loc.split('.').findLast((part) => !/^\d+$/.test(part)) ?? loc).replaceAll('_', ' ');
  return name.charAt(0).toUpperCase() + name.slice(1);
}

/** Returns the error to show under one field. An error that names no field is shown under the `first` one. */
export function fieldErrorOf(error: unknown, field: string, first = false): string | undefined {
  const errors = fieldErrorsOf(error);
  if (!errors) return error && first ? errorMessage(error) : undefined;
  const found = errors.find(({ loc }) => loc.split('.').includes(field));
  return found && forPerson(found.msg);
}

/** Returns the error to show for the whole form, if none of `fields` shows it. */
export function formErrorOf(error: unknown, fields: readonly string[] = []): string | undefined {
  if (!error || fields.some((field) => fieldErrorOf(error, field))) return undefined;
  const described = fieldErrorsOf(error)?.map(({ loc, msg }) => `${labelOf(loc)}: ${forPerson(msg)}`);
  return described?.join(' ') ?? errorMessage(error);
}
