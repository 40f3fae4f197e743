-- A row holds only ids and numbers, and a worker deletes it once no more spans of its trace are expected.
CREATE TABLE span_trees (
  agent_id   uuid NOT NULL,
  trace_id   text COLLATE "C" NOT NULL,
  tree       json NOT NULL,
  expires_at timestamp(3) NOT NULL,
  PRIMARY KEY (agent_id, trace_id)
);
CREATE INDEX span_trees_expires_at_idx ON span_trees (expires_at);
