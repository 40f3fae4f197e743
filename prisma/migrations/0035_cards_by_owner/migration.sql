-- Only a card that somebody has taken is in it, so other posts write nothing to it.
CREATE INDEX CONCURRENTLY cards_by_owner ON cards (owner, shelf, last_seen_at, id) WHERE owner IS NOT NULL;
