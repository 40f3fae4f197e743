ALTER TABLE agents ADD COLUMN signing_secret text;

CREATE TABLE group_stamps (
  agent_id   uuid NOT NULL,
  group_id   text COLLATE "C" NOT NULL,
  at         timestamp(3) NOT NULL,
  ids        text[] NOT NULL,
  kind       text NOT NULL,
  applied_at timestamp(3) NOT NULL,
  PRIMARY KEY (agent_id, group_id)
);
CREATE INDEX group_stamps_applied_at_idx ON group_stamps (applied_at);
