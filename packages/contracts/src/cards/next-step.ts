import { z } from 'zod';
import { Time } from '../input/input.ts';

/** The step of an escalation that an ask reaches next, unless somebody takes it first. */
export const NextStep = z
  .object({
    id: z.string().describe("The escalation's"),
    name: z.string().describe("The escalation's"),
    step: z.int().describe('From 1'),
    steps: z.int().describe('How many the escalation has'),
    to: z.string().describe('The name of the destination, or the person as in owner'),
    at: Time,
  })
  .meta({ id: 'NextStep' });
export type NextStep = z.infer<typeof NextStep>;
