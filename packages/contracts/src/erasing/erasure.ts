import { z } from 'zod';
import { plainText, Time } from '../input/input.ts';
import { ERASED, MAX_ERASED_LENGTH, MIN_ERASED_LENGTH } from './eraser.ts';

/** No message quotes the text, since replies get logged. */
export const ErasedText = z
  .string()
  .overwrite(plainText)
  .trim()
  .min(
    MIN_ERASED_LENGTH,
    `Send at least ${MIN_ERASED_LENGTH} characters, because a shorter text is part of too many others. For a short secret, include the words next to it.`,
  )
  .max(MAX_ERASED_LENGTH, `Send at most ${MAX_ERASED_LENGTH} characters, and erase a longer text in parts.`)
  .refine(
    (text) => !text.toLowerCase().includes(ERASED),
    `${ERASED} stands for what is erased already. Send the part before it or the part after it.`,
  )
  .describe('It is matched in any case, and is never stored');

export const ErasureCounts = z.object({
  cards: z.int(),
  occurrences: z.int(),
  notes: z.int(),
  runs: z.int(),
  signals: z.int(),
  pings: z.int(),
  set_aside: z.int(),
  queued: z.int().describe('Messages that were waiting for a worker'),
  other: z.int().describe('Receipts, the steps of runs, watermarks, deliveries, incidents and the like'),
});
export type ErasureCounts = z.infer<typeof ErasureCounts>;

export const ErasureRecipient = z.object({
  id: z.string().nullable().describe("The destination's. Null if only a card's timeline still names it"),
  name: z.string(),
  kind: z.string().nullable().describe('Such as "slack", or "push" for a device'),
  person: z.string().nullable().describe('Whose device or address it is'),
  delivered: z.int().describe('How many pings with the text it accepted'),
  unconfirmed: z.int().describe('How many more had failed or were under way, and so may have reached it'),
  last_at: Time,
});
export type ErasureRecipient = z.infer<typeof ErasureRecipient>;

export const Erasure = z
  .object({
    id: z.string(),
    by: z.string(),
    fleets: z.array(z.string()).nullable().describe('Where it looks. Null for everywhere'),
    preview: z.boolean().describe('true if it only counts'),
    status: z
      .enum(['running', 'finished', 'interrupted', 'still_arriving'])
      .describe('Only "finished" means that the text is gone. After either of the last two, send it again'),
    pass: z.int().describe('From 1. It looks again until a whole pass finds nothing'),
    percent: z.int().describe('How far this pass has come'),
    waiting_for_workers: z.boolean().describe('true while a worker may still hold a message with the text'),
    found: ErasureCounts.describe('How many of each held the text'),
    examples: z
      .array(z.object({ id: z.string(), fleet: z.string(), agent_name: z.string(), title: z.string() }))
      .describe('A few cards that held it, or whose history did'),
    destinations: z.array(ErasureRecipient).describe('Those that had already been sent it'),
    kept: z
      .record(z.string(), z.int())
      .describe('Names and settings that hold the text and are not changed, counted by their kind'),
    started_at: Time,
    ended_at: Time.nullable(),
  })
  .meta({ id: 'Erasure' });
export type Erasure = z.infer<typeof Erasure>;
