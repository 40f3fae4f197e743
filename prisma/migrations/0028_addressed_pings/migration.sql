-- A ping for an assignment or an escalation step, until a worker has put it into words.
CREATE TABLE addressed_pings (
  id             bigserial PRIMARY KEY,
  destination_id uuid,
  person         json,
  card_ids       bigint[] NOT NULL,
  reason         json NOT NULL,
  created_at     timestamp(3) NOT NULL
);
CREATE INDEX addressed_pings_destination_id_id_idx ON addressed_pings (destination_id, id);
