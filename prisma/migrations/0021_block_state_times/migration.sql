-- Blocks also serve the orders of archived and snoozed cards. They are only a copy, which a worker writes again.
TRUNCATE card_blocks, card_bitmaps;

ALTER TABLE card_blocks
  ADD COLUMN ids           bigint[] NOT NULL,
  ADD COLUMN state_times   timestamp(3)[] NOT NULL,
  ADD COLUMN archived_from timestamp(3) NOT NULL,
  ADD COLUMN archived_to   timestamp(3) NOT NULL,
  ADD COLUMN waking_from   timestamp(3) NOT NULL,
  ADD COLUMN waking_to     timestamp(3) NOT NULL,
  ADD COLUMN lowest_id     bigint NOT NULL,
  ADD COLUMN highest_id    bigint NOT NULL;
ALTER TABLE card_blocks ALTER ids SET STORAGE EXTERNAL, ALTER state_times SET STORAGE EXTERNAL;
