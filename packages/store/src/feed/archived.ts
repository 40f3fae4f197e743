import type { StoredCard } from './stored-card.ts';

/** What a person's archive and an agent's resolve both do to a card. */
export function archived(card: StoredCard, at: string, by: string): StoredCard {
  return {
    ...card,
    archived_at: at,
    read_at: card.read_at ?? at,
    snoozed_until: null,
    regressed_at: null,
    triaged_by: by,
  };
}
