-- Asks that are already stored have no cause yet. A worker finds them by the index cards_uncounted, and counts them.
ALTER TABLE cards
  ADD COLUMN blocked_on text,
  ADD COLUMN cause text COLLATE "C",
  ADD COLUMN chosen_cause text COLLATE "C",
  ADD COLUMN counted_since timestamp(3),
  ADD COLUMN counted_bucket smallint,
  ADD COLUMN counted_occurrences bigint;

CREATE TABLE waiting_asks (
  cause         text COLLATE "C" NOT NULL,
  fleet         text COLLATE "C" NOT NULL,
  waiting_since timestamp(3) NOT NULL,
  card_id       bigint NOT NULL,
  PRIMARY KEY (cause, fleet, waiting_since, card_id)
);

CREATE TABLE blocker_parts (
  cause         text COLLATE "C" NOT NULL,
  fleet         text COLLATE "C" NOT NULL,
  id            bigint,
  first_version bigint NOT NULL,
  version       bigint NOT NULL,
  last_seen_at  timestamp(3) NOT NULL,
  cards         integer NOT NULL,
  agents        integer NOT NULL,
  unread        integer NOT NULL,
  resolved      integer NOT NULL,
  priorities    integer[] NOT NULL,
  is_blocker    boolean NOT NULL,
  PRIMARY KEY (cause, fleet)
) WITH (fillfactor = 70);
CREATE INDEX blocker_parts_id_idx ON blocker_parts (id);
CREATE INDEX blocker_parts_largest ON blocker_parts (fleet, agents DESC, id) WHERE is_blocker;

CREATE TABLE blocker_agents (
  cause        text COLLATE "C" NOT NULL,
  agent_id     uuid NOT NULL,
  cards        integer NOT NULL,
  has_resolved boolean NOT NULL,
  PRIMARY KEY (cause, agent_id)
);

CREATE TABLE blockers (
  cause  text COLLATE "C" PRIMARY KEY,
  id     bigint,
  agents integer NOT NULL,
  span   text COLLATE "C"
);
CREATE INDEX blockers_largest ON blockers (agents DESC, id);
CREATE INDEX blockers_largest_in_span ON blockers (span, agents DESC, id) WHERE span IS NOT NULL;

CREATE TABLE blocker_spans (
  key        text COLLATE "C" PRIMARY KEY,
  fleets     text[] NOT NULL,
  lone_cards integer[] NOT NULL,
  blockers   integer NOT NULL
);

CREATE TABLE merges (
  cause       text COLLATE "C" NOT NULL,
  fleet       text COLLATE "C" NOT NULL,
  merged_into text COLLATE "C" NOT NULL,
  earlier     text[] NOT NULL,
  PRIMARY KEY (cause, fleet)
);
CREATE INDEX merges_merged_into_idx ON merges (merged_into);

CREATE TABLE pinged_blockers (
  destination_id uuid NOT NULL REFERENCES destinations (id) ON DELETE CASCADE ON UPDATE CASCADE,
  cause          text COLLATE "C" NOT NULL,
  ping_id        uuid NOT NULL,
  pings          integer NOT NULL,
  pinged_cards   integer NOT NULL,
  cards          integer NOT NULL,
  PRIMARY KEY (destination_id, cause)
);

ALTER TABLE notices ADD COLUMN priority smallint, ADD COLUMN cause text COLLATE "C";

-- A summary's draft lists topics, of which a single card is one.
UPDATE summary_drafts SET draft = draft - 'most_urgent' - 'fleets' || jsonb_build_object(
  'topics', (draft->>'asks')::int + (draft->>'others')::int,
  'most_urgent', (
    SELECT coalesce(jsonb_agg(jsonb_build_object('cards', jsonb_build_array(card), 'count', 1)), '[]')
    FROM jsonb_array_elements(draft->'most_urgent') card
  )
);
