-- Open cards are not in it, so a post that opens or repeats a card writes nothing to it.
CREATE INDEX CONCURRENTLY cards_by_archived_at ON cards (shelf, archived_at, id) WHERE archived_at IS NOT NULL;
