CREATE INDEX CONCURRENTLY cards_by_cause ON cards (cause, fleet, waiting_since, id) WHERE counted_bucket IS NOT NULL;
