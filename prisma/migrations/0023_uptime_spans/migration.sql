-- When posts could get in, which limits how long outages can put off a deadline.
CREATE TABLE uptime_spans (
  fleet text COLLATE "C" NOT NULL,
  since timestamp(3) NOT NULL,
  until timestamp(3) NOT NULL,
  PRIMARY KEY (fleet, since)
);

ALTER TABLE agents ADD COLUMN expected_since timestamp(3);
