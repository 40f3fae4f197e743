import { sql, type Sql } from '../sql.ts';
import { arrayText } from '../table.ts';
import type { PingableCard } from './pingable-card.ts';

export type PlannedCard = Pick<PingableCard, 'id' | 'fleet' | 'agent_id' | 'cause' | 'category' | 'priority'>;

/** What one row of the dashboard shows: a single card, or a blocker's new asks. */
export interface Topic<Card extends PlannedCard = PlannedCard> {
  /** Set for a blocker. */
  cause?: string;
  /** The most urgent first. A draft keeps only the first few. */
  cards: Card[];
  count: number;
}

/**
 * What is known so far of a ping. It is stored if the ping covers more than one page of notices. Each page is settled in the
 * transaction that adds it here, so every card is counted once, whichever worker goes on. New fields
 * start optional.
 */
export interface SummaryDraft {
  /** The id that the ping will have, which the settled notices already name. */
  ping_id: string;
  /** Later notices are left for the next ping, so that a storm that goes on cannot hold this one back. */
  until: string;
  asks: number;
  /** How many of the cards are not asks. */
  others: number;
  /** How many topics those cards make. */
  topics: number;
  /** The first few of the topics. */
  most_urgent: Topic[];
}

export function saveDraft(destinationId: string, draft: SummaryDraft): Sql {
  return sql`
    INSERT INTO summary_drafts (destination_id, draft) VALUES (${destinationId}::uuid, ${JSON.stringify(draft)}::jsonb)
    ON CONFLICT (destination_id) DO UPDATE SET draft = excluded.draft`;
}

export function deleteDrafts(destinationIds: readonly string[]): Sql {
  return sql`DELETE FROM summary_drafts WHERE destination_id = ANY(${arrayText(destinationIds)}::uuid[])`;
}
