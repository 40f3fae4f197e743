-- Who has the asks of a blocker. Buckets 100 to 199 hold the open asks.
CREATE INDEX CONCURRENTLY cards_owned_asks ON cards (cause, fleet, owner, agent_id)
  WHERE owner IS NOT NULL AND shelf BETWEEN 100 AND 199;
