-- A rise in priority pings, so the notices that are already stored need the priority that they were pinged with.
UPDATE notices SET priority = CASE
    WHEN c.category = 'attention' THEN array_position(ARRAY['min', 'low', 'normal', 'high', 'urgent'], c.priority::text) - 1
    ELSE -1
  END
FROM cards c WHERE c.id = notices.card_id;
