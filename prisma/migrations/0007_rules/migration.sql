INSERT INTO clocks (name, epoch) VALUES ('rules', left(gen_random_uuid()::text, 8));

CREATE TABLE rules (
  id         uuid PRIMARY KEY,
  fleet      text COLLATE "C",
  name       text NOT NULL,
  match      jsonb NOT NULL,
  action     text NOT NULL,
  priority   text,
  snooze_for integer,
  until      timestamp(3),
  created_by text NOT NULL,
  created_at timestamp(3) NOT NULL
);
CREATE INDEX rules_fleet_id_idx ON rules (fleet, id);
CREATE INDEX rules_until_idx ON rules (until);

ALTER TABLE cards ADD COLUMN rule json;
CREATE INDEX cards_muted ON cards ((rule->>'id'))
  WHERE category = 'attention' AND archived_at IS NULL AND rule->>'action' = 'mute';
