ALTER TABLE cards
  ADD COLUMN owner text,
  ADD COLUMN taken_at timestamp(3),
  ADD COLUMN notes integer NOT NULL DEFAULT 0,
  ADD COLUMN escalation json,
  ADD COLUMN escalated_at timestamp(3);
