import type { StoredCard } from '@agent-center/contracts';
import { byAgent, type Reporting } from '@agent-center/contracts/lifecycle';

/** What the runs that posted a card as an ask need to know of it. */
export interface AskState {
  card_id: string;
  /** Null if the card is activity now, or is deleted. */
  waiting_since: string | null;
  is_archived: boolean;
  is_resolved: boolean;
  /** When it came to be so, if the card tells. */
  at: string | null;
}

/** Something that runs must follow. `changeFeed` applies these in order, before it commits. */
export type RunEvent =
  | { kind: 'post'; run: string; at: string; card: StoredCard }
  | ({ kind: 'report'; run: string } & Reporting)
  | { kind: 'ask'; ask: AskState };

export function askStateOf(cardId: string, card: StoredCard | undefined): AskState {
  return {
    card_id: cardId,
    waiting_since: card?.waiting_since ?? null,
    is_archived: Boolean(card?.archived_at),
    is_resolved: Boolean(card?.archived_at && card.triaged_by === byAgent(card.agent_slug)),
    at: card?.waiting_since === null ? card.last_seen_at : (card?.archived_at ?? null),
  };
}

/** The event for a change that ends or restores an ask which some run has posted. */
export function askEventOf(before: StoredCard | undefined, after?: StoredCard): RunEvent | undefined {
  if (!before?.asked_by_run || !before.waiting_since) return undefined;
  const isSame = after?.waiting_since && !after.archived_at === !before.archived_at;
  return isSame ? undefined : { kind: 'ask', ask: askStateOf(before.id, after) };
}
