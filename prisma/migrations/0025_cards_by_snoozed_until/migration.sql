-- The index cards_snoozed cannot page, since thousands of cards may wake at one time.
CREATE INDEX CONCURRENTLY cards_by_snoozed_until ON cards (shelf, snoozed_until, id) WHERE snoozed_until IS NOT NULL;
