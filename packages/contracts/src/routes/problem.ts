import { z } from 'zod';
import { FieldError } from '../input/check.ts';

export const ProblemDocument = z
  .object({
    type: z.string().describe('A stable name for the kind of problem'),
    title: z.string(),
    status: z.int(),
    detail: z.string().describe('What went wrong, and what to do about it'),
    instance: z.string(),
    errors: z.array(FieldError).optional(),
    owner: z.string().optional().describe('Who has the ask, if that is why the request was refused'),
  })
  .meta({ id: 'Problem' });
export type ProblemDocument = z.infer<typeof ProblemDocument>;
