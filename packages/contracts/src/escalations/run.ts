import { z } from 'zod';
import { Time } from '../input/input.ts';

/** How far one escalation has come with one ask. It is stored, so new fields start optional. */
const EscalationRun = z.object({
  /** The escalation's. */
  id: z.string(),
  /** How many times it has gone back to the first step. */
  round: z.int(),
  /** How many steps of this round were sent. */
  sent: z.int(),
  /** The time from which this round's steps are counted. */
  from: Time,
  /** When the next step is due. Null after the last. */
  due_at: Time.nullable(),
  /** A step that was sent for the ask's cause since this time was sent for this ask too. */
  joined_at: Time,
  /** Set if the ask took this run over from its blocker: when a run of its own would have begun. */
  own_from: Time.nullable(),
});
export type EscalationRun = z.infer<typeof EscalationRun>;

/** An ask's runs, and the cause under which they are listed. An older replica can change the card's own cause. */
export const EscalationRuns = z.object({ cause: z.string(), runs: z.array(EscalationRun) });
export type EscalationRuns = z.infer<typeof EscalationRuns>;
