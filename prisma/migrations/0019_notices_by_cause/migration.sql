CREATE INDEX CONCURRENTLY notices_by_cause ON notices (destination_id, cause) WHERE cause IS NOT NULL;
