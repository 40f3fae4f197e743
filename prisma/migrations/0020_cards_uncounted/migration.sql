-- The waiting asks that version 1.0.0 has opened or changed. Buckets 100 to 199 hold the open asks.
CREATE INDEX CONCURRENTLY cards_uncounted ON cards (id)
  WHERE (shelf BETWEEN 100 AND 199 OR counted_bucket IS NOT NULL)
    AND (counted_bucket IS DISTINCT FROM shelf OR counted_occurrences IS DISTINCT FROM occurrences);
