import { z } from 'zod';

export const FieldError = z.object({
  loc: z.string().describe('The field, as a dotted path'),
  msg: z.string().describe('What to send instead'),
});
export type FieldError = z.infer<typeof FieldError>;

const MAX_ERRORS = 20;

const TYPE_NAMES: Record<string, string> = {
  string: 'a string',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'an array',
  object: 'a JSON object',
  record: 'a JSON object',
};

const UNITS: Record<string, string> = { string: ' characters', array: ' items' };

/** Models read these messages, so each says what to send instead. */
const errorMap: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case 'invalid_type': {
      const wanted = TYPE_NAMES[issue.expected] ?? issue.expected;
      if (issue.input !== undefined) return `Send ${wanted}.`;
      // People see this one in forms, where "a string" means nothing.
      return issue.expected === 'string'
        ? 'Required, and not blank.'
        : `Required, and not blank. Send ${wanted}.`;
    }
    case 'invalid_value':
      return `Send one of: ${issue.values.join(', ')}.`;
    case 'too_big':
      return `Send at most ${issue.maximum}${UNITS[issue.origin] ?? ''}.`;
    case 'too_small':
      return issue.origin in UNITS ? 'Send something that is not empty.' : `Send at least ${issue.minimum}.`;
    case 'unrecognized_keys':
      return `Leave out ${issue.keys.slice(0, 5).join(', ')}: there is no such field.`;
    default:
      return undefined;
  }
};

/** An unknown field is reported at the object that holds it, or under its own name if that is the whole input. */
function locationOf(issue: z.core.$ZodIssue): string | undefined {
  if (issue.path.length > 0) return issue.path.join('.');
  return issue.code === 'custom' ? (issue.params?.field as string | undefined) : undefined;
}

export type Checked<Value> = { value: Value; errors?: undefined } | { errors: FieldError[] };

/**
 * Validates input from outside. `rootName` is the location given for an error that is not about one field.
 */
export function check<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  rootName = 'request',
): Checked<z.output<Schema>> {
  const result = schema.safeParse(input, { error: errorMap });
  if (result.success) return { value: result.data };
  const issues = result.error.issues.slice(0, MAX_ERRORS);
  return { errors: issues.map((issue) => ({ loc: locationOf(issue) ?? rootName, msg: issue.message })) };
}

export function describeErrors(errors: readonly FieldError[]): string {
  return errors.map(({ loc, msg }) => `${loc}: ${msg}`).join(' ');
}
