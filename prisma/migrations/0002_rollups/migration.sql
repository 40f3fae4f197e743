-- A background job fills these from cards, occurrences and receipts. Posting never touches them.

CREATE TABLE rollup_progress (
  id           boolean PRIMARY KEY CHECK (id),
  card_version bigint NOT NULL,
  receipt_id   uuid NOT NULL,
  horizon      timestamp(3) NOT NULL
);
INSERT INTO rollup_progress VALUES (true, 0, '00000000-0000-0000-0000-000000000000', 'epoch');

CREATE TABLE counted_cards (
  group_hash    bigint NOT NULL,
  card_id       bigint NOT NULL,
  occurrences   bigint NOT NULL,
  last_day      timestamp(3) NOT NULL,
  waiting_since timestamp(3),
  waited_until  timestamp(3),
  PRIMARY KEY (group_hash, card_id)
) WITH (fillfactor = 80);
CREATE INDEX counted_cards_last_day_idx ON counted_cards (last_day);

CREATE TABLE fleet_rollups (
  span    integer NOT NULL,
  start   timestamp(3) NOT NULL,
  scope   text COLLATE "C" NOT NULL,
  measure text COLLATE "C" NOT NULL,
  bin     integer NOT NULL,
  count   bigint NOT NULL,
  ms      bigint NOT NULL,
  PRIMARY KEY (span, start, scope, measure, bin)
) WITH (fillfactor = 80);

CREATE TABLE noise_rollups (
  kind    text COLLATE "C" NOT NULL,
  key     text COLLATE "C" NOT NULL,
  span    integer NOT NULL,
  start   timestamp(3) NOT NULL,
  fleet   text COLLATE "C" NOT NULL,
  count   bigint NOT NULL,
  card_id bigint NOT NULL,
  PRIMARY KEY (kind, key, span, start)
);
CREATE INDEX noise_rollups_loudest ON noise_rollups (span, start, kind, count);
CREATE INDEX noise_rollups_loudest_in_fleet ON noise_rollups (fleet, span, start, kind, count);

CREATE TABLE pipeline_minutes (
  start        timestamp(3) PRIMARY KEY,
  sent         bigint NOT NULL,
  applied      bigint NOT NULL,
  delay_ms     bigint NOT NULL,
  max_delay_ms bigint NOT NULL
);
