ALTER TABLE counted_cards
  ADD COLUMN taken_at timestamp(3),
  ADD COLUMN escalated_at timestamp(3);
