CREATE EXTENSION IF NOT EXISTS pg_trgm;

-- Keys are compared byte by byte: it is faster, and no locale upgrade can corrupt their indexes.

CREATE TABLE clocks (
  name    text PRIMARY KEY,
  version bigint NOT NULL DEFAULT 0,
  epoch   text NOT NULL
);
INSERT INTO clocks (name, epoch)
SELECT name, left(gen_random_uuid()::text, 8) FROM unnest(ARRAY['feed', 'agents']) AS name;

CREATE TABLE fleets (
  name          text COLLATE "C" PRIMARY KEY,
  version       bigint NOT NULL DEFAULT 0,
  reset_version bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 50);

CREATE TABLE agents (
  id           uuid PRIMARY KEY,
  name         text NOT NULL,
  slug         text COLLATE "C" NOT NULL,
  fleet        text COLLATE "C" NOT NULL,
  token_hash   text COLLATE "C",
  version      bigint NOT NULL,
  created_at   timestamp(3) NOT NULL,
  last_seen_at timestamp(3),
  revoked_at   timestamp(3)
) WITH (fillfactor = 70);
CREATE UNIQUE INDEX agents_slug_key ON agents (slug);
CREATE UNIQUE INDEX agents_token_hash_key ON agents (token_hash);
CREATE INDEX agents_version_idx ON agents (version);
CREATE INDEX agents_fleet_slug_idx ON agents (fleet, slug);

CREATE TABLE viewers (
  id         uuid PRIMARY KEY,
  label      text COLLATE "C" NOT NULL,
  all_fleets boolean NOT NULL,
  fleets     text[] NOT NULL,
  token_hash text COLLATE "C",
  created_at timestamp(3) NOT NULL,
  revoked_at timestamp(3)
);
CREATE UNIQUE INDEX viewers_label_key ON viewers (label);
CREATE UNIQUE INDEX viewers_token_hash_key ON viewers (token_hash);

CREATE TABLE sessions (
  token_hash text COLLATE "C" PRIMARY KEY,
  expires_at timestamp(3) NOT NULL
);

CREATE TABLE sign_in_failures (
  client     text COLLATE "C" PRIMARY KEY,
  count      integer NOT NULL,
  expires_at timestamp(3) NOT NULL
);

CREATE TABLE cards (
  id            bigint PRIMARY KEY,
  version       bigint NOT NULL,
  occurrences   bigint NOT NULL,
  first_seen_at timestamp(3) NOT NULL,
  last_seen_at  timestamp(3) NOT NULL,
  agent_id      uuid NOT NULL REFERENCES agents (id) ON DELETE RESTRICT ON UPDATE CASCADE,
  shelf         smallint NOT NULL,
  source_link   text,
  fleet         text COLLATE "C" NOT NULL,
  group_id      text COLLATE "C" NOT NULL,
  group_key     text COLLATE "C",
  fingerprint   text COLLATE "C" NOT NULL,
  category      text NOT NULL,
  type          text COLLATE "C" NOT NULL,
  priority      text NOT NULL,
  source_app    text COLLATE "C",
  tag_keys      text[] COLLATE "C" NOT NULL,
  waiting_since timestamp(3),
  read_at       timestamp(3),
  snoozed_until timestamp(3),
  archived_at   timestamp(3),
  regressed_at  timestamp(3),
  triaged_by    text,
  title         text NOT NULL,
  body          text NOT NULL,
  actions       json NOT NULL,
  tags          text[] NOT NULL,
  metadata      json
) WITH (fillfactor = 75);
CREATE UNIQUE INDEX cards_open_group ON cards (agent_id, group_id) WHERE archived_at IS NULL;
CREATE INDEX cards_by_version ON cards (version);
CREATE INDEX cards_by_shelf ON cards (shelf, last_seen_at, id);
CREATE INDEX cards_by_fleet ON cards (fleet, shelf, last_seen_at, id);
CREATE INDEX cards_by_agent ON cards (agent_id, shelf, last_seen_at, id);
CREATE INDEX cards_by_type ON cards (type, shelf, last_seen_at, id);
CREATE INDEX cards_by_source_app ON cards (source_app, shelf, last_seen_at, id) WHERE source_app IS NOT NULL;
CREATE INDEX cards_snoozed ON cards (snoozed_until) WHERE snoozed_until IS NOT NULL;

-- One index for each of a card's ten tag slots. A GIN index could not give a tag's newest cards in
-- order, and a table of tags would need its rows rewritten by every repeat.
CREATE INDEX cards_by_tag_1 ON cards ((tag_keys[1]), shelf, last_seen_at, id) WHERE tag_keys[1] IS NOT NULL;
CREATE INDEX cards_by_tag_2 ON cards ((tag_keys[2]), shelf, last_seen_at, id) WHERE tag_keys[2] IS NOT NULL;
CREATE INDEX cards_by_tag_3 ON cards ((tag_keys[3]), shelf, last_seen_at, id) WHERE tag_keys[3] IS NOT NULL;
CREATE INDEX cards_by_tag_4 ON cards ((tag_keys[4]), shelf, last_seen_at, id) WHERE tag_keys[4] IS NOT NULL;
CREATE INDEX cards_by_tag_5 ON cards ((tag_keys[5]), shelf, last_seen_at, id) WHERE tag_keys[5] IS NOT NULL;
CREATE INDEX cards_by_tag_6 ON cards ((tag_keys[6]), shelf, last_seen_at, id) WHERE tag_keys[6] IS NOT NULL;
CREATE INDEX cards_by_tag_7 ON cards ((tag_keys[7]), shelf, last_seen_at, id) WHERE tag_keys[7] IS NOT NULL;
CREATE INDEX cards_by_tag_8 ON cards ((tag_keys[8]), shelf, last_seen_at, id) WHERE tag_keys[8] IS NOT NULL;
CREATE INDEX cards_by_tag_9 ON cards ((tag_keys[9]), shelf, last_seen_at, id) WHERE tag_keys[9] IS NOT NULL;
CREATE INDEX cards_by_tag_10 ON cards ((tag_keys[10]), shelf, last_seen_at, id) WHERE tag_keys[10] IS NOT NULL;

CREATE TABLE card_texts (
  card_id bigint PRIMARY KEY,
  text    text NOT NULL
);
-- Workers merge the pending list in the background. Past this limit a writer has to do it.
CREATE INDEX card_texts_trigrams ON card_texts USING gin (text gin_trgm_ops) WITH (gin_pending_list_limit = 16384);

CREATE TABLE occurrences (
  card_id bigint NOT NULL,
  number  bigint NOT NULL,
  seen_at timestamp(3) NOT NULL,
  payload json NOT NULL,
  PRIMARY KEY (card_id, number)
);
CREATE INDEX occurrences_seen_at_idx ON occurrences (seen_at);

CREATE TABLE facet_counts (
  scope     text COLLATE "C" NOT NULL,
  state     text COLLATE "C" NOT NULL,
  dimension text COLLATE "C" NOT NULL,
  value     text COLLATE "C" NOT NULL,
  count     integer NOT NULL,
  PRIMARY KEY (scope, state, dimension, value)
);
CREATE INDEX facet_counts_most_used ON facet_counts (scope, state, dimension, count DESC, value);

CREATE TABLE receipts (
  id              uuid PRIMARY KEY,
  agent_id        uuid NOT NULL,
  applied_at      timestamp(3) NOT NULL,
  card_id         bigint,
  result          text NOT NULL,
  idempotency_key text COLLATE "C"
);
CREATE UNIQUE INDEX receipts_by_key ON receipts (agent_id, idempotency_key) WHERE idempotency_key IS NOT NULL;

CREATE TABLE set_aside_messages (
  id           uuid PRIMARY KEY,
  agent_id     uuid,
  message      text NOT NULL,
  reason       text NOT NULL,
  set_aside_at timestamp(3) NOT NULL
);
