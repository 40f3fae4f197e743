-- The name "escalations" belongs to the escalations of channels.
CREATE TABLE ask_escalations (
  id           uuid PRIMARY KEY,
  fleet        text COLLATE "C",
  name         text NOT NULL,
  match        jsonb NOT NULL,
  min_priority text NOT NULL,
  steps        jsonb NOT NULL,
  repeat       jsonb NOT NULL,
  repeat_after integer,
  created_by   text NOT NULL,
  created_at   timestamp(3) NOT NULL
);

ALTER TABLE cards ADD COLUMN escalation_runs json;

CREATE TABLE escalating_asks (
  cause         text COLLATE "C" NOT NULL,
  fleet         text COLLATE "C" NOT NULL,
  due_at        timestamp(3) NOT NULL,
  escalation_id uuid NOT NULL,
  card_id       bigint NOT NULL,
  PRIMARY KEY (cause, fleet, due_at, escalation_id, card_id)
);
CREATE INDEX escalating_asks_fleet_due_at_idx ON escalating_asks (fleet, due_at);

CREATE TABLE sent_steps (
  cause         text COLLATE "C" NOT NULL,
  escalation_id uuid NOT NULL,
  run           json NOT NULL,
  sent_at       timestamp(3) NOT NULL,
  lone_agent_id uuid,
  PRIMARY KEY (cause, escalation_id)
);
