import type { StoredCard } from './stored-card.ts';

/** What a person's archive and an agent's resolve both do to a card. Its alarm, if any, is the caller's to clear. */
export function archived(card: StoredCard, at: string, by: string): StoredCard {
  return {
    ...card,
    archived_at: at,
    read_at: card.read_at ?? at,
    snoozed_until: null,
    regressed_at: null,
    expect_again_in: null,
    expected_by: null,
    alarm_id: null,
    triaged_by: by,
  };
}
