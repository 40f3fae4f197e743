CREATE TABLE timeline_entries (
  at             timestamp(3) NOT NULL,
  id             bigserial,
  card_id        bigint,
  fires          bigint,
  cause          text COLLATE "C",
  cards          integer,
  fleets         text[] NOT NULL,
  kind           text NOT NULL,
  by             text,
  detail         jsonb NOT NULL,
  transaction_id bigint,
  PRIMARY KEY (at, id)
);
CREATE INDEX timeline_of_card ON timeline_entries (card_id, at, id) WHERE card_id IS NOT NULL;
CREATE INDEX timeline_of_cause ON timeline_entries (cause, at, id) WHERE cause IS NOT NULL;
CREATE INDEX timeline_shared ON timeline_entries (cause, at, id) WHERE cause IS NOT NULL AND (cards IS NULL OR kind = 'note');
CREATE INDEX timeline_by_transaction ON timeline_entries (transaction_id) WHERE transaction_id IS NOT NULL;

CREATE TABLE blocker_ends (
  cause text COLLATE "C" NOT NULL,
  at    timestamp(3) NOT NULL,
  PRIMARY KEY (cause, at)
);

CREATE TABLE past_causes (
  card_id bigint NOT NULL,
  cause   text COLLATE "C" NOT NULL,
  since   timestamp(3) NOT NULL,
  until   timestamp(3) NOT NULL,
  PRIMARY KEY (card_id, cause)
);
