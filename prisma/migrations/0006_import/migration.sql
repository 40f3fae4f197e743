-- What `agent-center import` has taken, by the ids of the old server. This is what makes a repeat harmless.

CREATE TABLE imported_cards (
  id          uuid PRIMARY KEY,
  card_id     bigint NOT NULL,
  occurrences bigint NOT NULL,
  version     bigint NOT NULL
);
CREATE INDEX imported_cards_card_id_idx ON imported_cards (card_id);

CREATE TABLE imported_viewers (
  id uuid PRIMARY KEY
);
