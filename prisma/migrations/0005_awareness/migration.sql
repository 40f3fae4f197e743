INSERT INTO clocks (name, epoch) VALUES ('signals', left(gen_random_uuid()::text, 8));

ALTER TABLE agents ADD COLUMN grants jsonb NOT NULL DEFAULT '{"listen": [], "emit": [], "instruct": []}';

CREATE TABLE channels (
  id           bigint PRIMARY KEY,
  name         text COLLATE "C" NOT NULL,
  version      bigint NOT NULL,
  events       bigint NOT NULL,
  feed_version bigint NOT NULL DEFAULT 0,
  created_at   timestamp(3) NOT NULL,
  changed_at   timestamp(3) NOT NULL
) WITH (fillfactor = 50);
CREATE UNIQUE INDEX channels_name_key ON channels (name);

CREATE TABLE signals (
  id          bigint PRIMARY KEY,
  channel_id  bigint NOT NULL,
  at          timestamp(3) NOT NULL,
  number      bigint,
  repeat      bigint,
  version     bigint,
  changed_at  timestamp(3),
  expires_at  timestamp(3),
  confidence  double precision,
  agent_id    uuid,
  shelf       smallint NOT NULL,
  type        text NOT NULL,
  key         text COLLATE "C",
  kind        text COLLATE "C",
  severity    text,
  priority    text,
  status      text,
  claim       text,
  changed_by  text,
  trigger_key text,
  source      text,
  message     text NOT NULL,
  words       text COLLATE "C" NOT NULL,
  note        text,
  payload     json
);
CREATE INDEX signals_by_time ON signals (at, id);
CREATE INDEX signals_by_shelf ON signals (channel_id, shelf, id);
CREATE INDEX signals_by_kind ON signals (channel_id, kind, id);
CREATE INDEX signals_by_key ON signals (channel_id, key, id);
CREATE INDEX signals_by_version ON signals (channel_id, version) WHERE version IS NOT NULL;
CREATE INDEX signals_standing ON signals (channel_id, type) WHERE status IN ('current', 'open', 'claimed', 'blocked');
CREATE INDEX signals_expiring ON signals (expires_at) WHERE status IN ('current', 'claimed') AND expires_at IS NOT NULL;
-- Workers merge the pending list in the background. Past this limit a writer has to do it.
CREATE INDEX signals_words ON signals USING gin (string_to_array(words, ' ')) WITH (gin_pending_list_limit = 16384);

CREATE TABLE folds (
  channel_id bigint NOT NULL,
  last_id    bigint NOT NULL,
  repeats    bigint NOT NULL,
  shelf      smallint NOT NULL,
  key        text COLLATE "C" NOT NULL,
  PRIMARY KEY (channel_id, key)
) WITH (autovacuum_vacuum_scale_factor = 0.02);
CREATE INDEX folds_by_shelf ON folds (channel_id, shelf, last_id);

CREATE TABLE emission_receipts (
  id              uuid PRIMARY KEY,
  agent_id        uuid NOT NULL,
  applied_at      timestamp(3) NOT NULL,
  idempotency_key text COLLATE "C",
  kept            json NOT NULL
);
CREATE UNIQUE INDEX emission_receipts_by_key ON emission_receipts (agent_id, idempotency_key) WHERE idempotency_key IS NOT NULL;

CREATE TABLE readers (
  id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  owner           text COLLATE "C" NOT NULL,
  name            text COLLATE "C" NOT NULL,
  first_version   bigint NOT NULL,
  channels        text[] NOT NULL,
  max_chars       integer NOT NULL,
  window_seconds  integer NOT NULL,
  acknowledged_at timestamp(3) NOT NULL
) WITH (fillfactor = 70);
CREATE UNIQUE INDEX readers_owner_name_key ON readers (owner, name);

CREATE TABLE positions (
  reader_id  bigint NOT NULL REFERENCES readers (id) ON DELETE CASCADE ON UPDATE CASCADE,
  channel_id bigint NOT NULL REFERENCES channels (id) ON DELETE CASCADE ON UPDATE CASCADE,
  version    bigint NOT NULL,
  PRIMARY KEY (reader_id, channel_id)
) WITH (fillfactor = 70);
CREATE INDEX positions_channel_id_reader_id_idx ON positions (channel_id, reader_id);

CREATE TABLE deliveries (
  signal_id  bigint PRIMARY KEY,
  channel_id bigint NOT NULL,
  due_at     timestamp(3) NOT NULL,
  attempts   integer NOT NULL DEFAULT 0,
  key        text COLLATE "C" NOT NULL
);
CREATE INDEX deliveries_due ON deliveries (channel_id, key, due_at, signal_id);

CREATE TABLE escalations (
  channel_id bigint PRIMARY KEY REFERENCES channels (id) ON DELETE CASCADE ON UPDATE CASCADE,
  agent_id   uuid NOT NULL,
  through    bigint NOT NULL,
  severity   text NOT NULL,
  category   text NOT NULL
) WITH (fillfactor = 50);
