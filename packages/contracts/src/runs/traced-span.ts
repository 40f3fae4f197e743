import { z } from 'zod';

/** All that is queued or stored of a span: enough to add up the tokens below each run, and no text. */
export const TracedSpan = z.object({
  id: z.string(),
  /** Unset if it has no parent, or one in another process. */
  parent: z.string().optional(),
  /** In milliseconds, by the sender's clock. */
  start: z.number(),
  end: z.number(),
  is_run: z.boolean().optional(),
  input_tokens: z.int().optional(),
  output_tokens: z.int().optional(),
});
export type TracedSpan = z.infer<typeof TracedSpan>;

/** The span that a failure's post comes from. */
export const FailedSpan = z.object({
  trace_id: z.string(),
  id: z.string(),
  /** The same for every span that one error passes up through. Unset if the error says nothing. */
  origin: z.int().optional(),
});
export type FailedSpan = z.infer<typeof FailedSpan>;

export const runIdOfSpan = (traceId: string, spanId: string): string => `${traceId}-${spanId}`;
