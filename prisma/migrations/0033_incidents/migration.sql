-- What a PagerDuty destination has been told of an ask or a blocker, until it is resolved there.
CREATE TABLE incidents (
  id             uuid PRIMARY KEY,
  destination_id uuid NOT NULL REFERENCES destinations (id) ON DELETE CASCADE ON UPDATE CASCADE,
  cause          text COLLATE "C" NOT NULL,
  sole_agent_id  uuid,
  fleets         text[] NOT NULL,
  rank           smallint NOT NULL,
  reason         json,
  is_matched     boolean NOT NULL,
  is_requested   boolean NOT NULL,
  is_due         boolean NOT NULL,
  round          integer NOT NULL,
  sent           text,
  ping_id        uuid,
  title          text NOT NULL
);
CREATE INDEX incidents_cause_destination_id_idx ON incidents (cause, destination_id);
CREATE INDEX incidents_due ON incidents (destination_id) WHERE is_due;

CREATE TABLE incident_asks (
  card_id        bigint NOT NULL,
  destination_id uuid NOT NULL,
  incident_id    uuid NOT NULL REFERENCES incidents (id) ON DELETE CASCADE ON UPDATE CASCADE,
  is_unattended  boolean NOT NULL,
  PRIMARY KEY (card_id, destination_id)
);
CREATE INDEX incident_asks_incident_id_is_unattended_idx ON incident_asks (incident_id, is_unattended);

CREATE TABLE incident_scan (
  id      boolean PRIMARY KEY CHECK (id),
  version bigint NOT NULL
);
INSERT INTO incident_scan VALUES (true, 0);
