CREATE TABLE handovers (
  cause      text COLLATE "C" NOT NULL,
  id         uuid NOT NULL,
  change     json NOT NULL,
  is_done    boolean NOT NULL,
  touched_at timestamp(3) NOT NULL,
  PRIMARY KEY (cause, id)
);

-- The blocks so far are right, since no card has had an owner. An older worker's later ones will not be.
ALTER TABLE card_blocks ADD COLUMN has_owners boolean NOT NULL DEFAULT true;
ALTER TABLE card_blocks ALTER has_owners SET DEFAULT false;
