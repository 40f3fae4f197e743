ALTER TABLE viewers ADD COLUMN roles json;

ALTER TABLE rules ADD COLUMN locked boolean NOT NULL DEFAULT false;

ALTER TABLE audit_log ADD COLUMN fleets text[] DEFAULT '{}';

UPDATE audit_log SET fleets = ARRAY[detail->'match'->>'fleet']
WHERE (action LIKE 'rule.%' OR action LIKE 'destination.%') AND detail->'match'->>'fleet' IS NOT NULL;

-- An agent never changes its fleet. Grants are left out, because channels belong to no fleet.
UPDATE audit_log SET fleets = ARRAY[agents.fleet] FROM agents
WHERE action IN ('agent.add', 'agent.rotate', 'agent.secret', 'agent.revoke', 'agent.expect') AND agents.slug = target;

-- A label can be used again, so each entry takes the fleets of the last viewer that was added with it before.
UPDATE audit_log SET fleets = ARRAY(SELECT jsonb_array_elements_text(added.fleets))
FROM (
  SELECT id, target, detail->'fleets' AS fleets, lead(id) OVER (PARTITION BY target ORDER BY id) AS next_id
  FROM audit_log WHERE action IN ('viewer.add', 'viewer.import')
) added
WHERE action IN ('viewer.add', 'viewer.rotate', 'viewer.revoke') AND audit_log.target = added.target
  AND audit_log.id >= added.id AND (added.next_id IS NULL OR audit_log.id < added.next_id)
  AND jsonb_typeof(added.fleets) = 'array';

CREATE INDEX audit_log_by_fleets ON audit_log USING gin (fleets);
