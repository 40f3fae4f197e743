ALTER TABLE destinations ADD COLUMN digest jsonb;
