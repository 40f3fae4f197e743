-- Its reading is how far the feed has been searched for cards to ping about.
INSERT INTO clocks (name, epoch) VALUES ('pings', left(gen_random_uuid()::text, 8));

CREATE TABLE destinations (
  id           uuid PRIMARY KEY,
  kind         text NOT NULL,
  name         text NOT NULL,
  url          text NOT NULL,
  secret       text,
  match        jsonb NOT NULL,
  min_priority text NOT NULL,
  quiet_hours  jsonb,
  owner        text COLLATE "C",
  fleets       jsonb NOT NULL,
  created_at   timestamp(3) NOT NULL,
  lapses_at    timestamp(3),
  gone_at      timestamp(3)
);
CREATE INDEX destinations_owner_idx ON destinations (owner);

CREATE TABLE notices (
  destination_id uuid NOT NULL REFERENCES destinations (id) ON DELETE CASCADE ON UPDATE CASCADE,
  card_id        bigint NOT NULL,
  episode        timestamp(3) NOT NULL,
  pending_since  timestamp(3),
  ping_id        uuid,
  PRIMARY KEY (destination_id, card_id)
);
CREATE INDEX notices_pending ON notices (destination_id, pending_since) WHERE pending_since IS NOT NULL;

CREATE TABLE pings (
  id             uuid PRIMARY KEY,
  destination_id uuid NOT NULL REFERENCES destinations (id) ON DELETE CASCADE ON UPDATE CASCADE,
  news           json NOT NULL,
  status         text NOT NULL,
  attempts       integer NOT NULL,
  detail         text,
  created_at     timestamp(3) NOT NULL
);
CREATE INDEX pings_destination_id_id_idx ON pings (destination_id, id);
CREATE INDEX pings_pending ON pings (id) WHERE status = 'pending';

CREATE TABLE vapid_keys (
  id          boolean PRIMARY KEY CHECK (id),
  public_key  text NOT NULL,
  private_key text NOT NULL
);
