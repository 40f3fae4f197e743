ALTER TABLE cards ADD COLUMN reminded_at timestamp(3);
