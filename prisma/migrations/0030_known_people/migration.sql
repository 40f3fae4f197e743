CREATE TABLE people (
  subject       text COLLATE "C" PRIMARY KEY,
  person        jsonb NOT NULL,
  signed_on_at  timestamp(3) NOT NULL,
  signed_out_at timestamp(3)
);

-- A person's session lasts 12 hours, which tells when they signed on.
INSERT INTO people (subject, person, signed_on_at)
SELECT DISTINCT ON (person->>'subject') person->>'subject', person, expires_at - interval '12 hours'
FROM sessions WHERE person->>'subject' IS NOT NULL
ORDER BY person->>'subject', expires_at DESC;

ALTER TABLE sessions ADD COLUMN viewer_token_hash text COLLATE "C";

CREATE TABLE seen_cards (
  reader      text COLLATE "C" NOT NULL,
  card_id     bigint NOT NULL,
  occurrences bigint NOT NULL,
  fired_at    timestamp(3) NOT NULL,
  PRIMARY KEY (reader, card_id)
);

CREATE INDEX seen_cards_fired_at_idx ON seen_cards (fired_at);

CREATE TABLE seen_positions (
  reader       text COLLATE "C" PRIMARY KEY,
  fired_before timestamp(3) NOT NULL
);
