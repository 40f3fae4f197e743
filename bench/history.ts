import { query } from '../test/support/postgres.ts';

// The history is written with SQL, because posting a million cards would take longer than the benchmark
// itself. The rare filter values belong to the 60 oldest cards, which is the worst case for a newest-first
// scan.

const RARE = 60;

/** Nearly every archived ask has an owner, and so have the other asks among this many of the newest cards. */
const TAKEN_LATELY = 5000;

const AGENTS = `
  INSERT INTO agents (id, name, slug, fleet, version, created_at)
  SELECT md5('agent' || n)::uuid, 'agent-' || n, 'agent-' || n, CASE WHEN n = 0 THEN 'rare' ELSE 'fleet-' || n % 10 END, 0, now()
  FROM generate_series(0, 200) n`;

const cards = (count: number, daysOld: number): string => `
  INSERT INTO cards (id, version, occurrences, first_seen_at, last_seen_at, agent_id, shelf, fleet, group_id, group_key,
    fingerprint, category, type, priority, source_app, tags, tag_keys, waiting_since, read_at, snoozed_until, archived_at,
    title, body, actions, owner)
  SELECT n, n, 1, seen, seen, md5('agent' || agent)::uuid, state * 1000 + ask * 100 + rank * 10 + unread,
    CASE WHEN rare THEN 'rare' ELSE 'fleet-' || agent % 10 END, 'k:thing-' || n, 'thing-' || n, left(md5(n::text), 22),
    (ARRAY['activity', 'attention'])[ask + 1], CASE WHEN rare THEN 'rare' ELSE 'type.' || n % 23 END,
    (ARRAY['min', 'low', 'normal', 'high', 'urgent'])[rank + 1], CASE WHEN rare THEN 'rare' ELSE 'app-' || n % 7 END, tags, tags,
    CASE WHEN ask = 1 THEN seen END, CASE WHEN unread = 0 THEN seen END,
    CASE WHEN state = 1 THEN timestamp '2999-01-01' END, CASE WHEN state = 2 THEN seen END,
    (ARRAY['Backup', 'Deploy', 'Invoice run', 'Crawl', 'Review'])[n % 5 + 1] || ' of ' || left(md5(n::text), 6) || ' finished',
    CASE WHEN rare THEN 'The zeppelin is late. ' ELSE '' END || 'The job finished and wrote its report to bucket ' || n % 997 || '.', '[]',
    CASE WHEN ask = 0 THEN NULL WHEN n <= ${RARE * 10} THEN 'viewer:rare'
      WHEN (state = 2 AND n > ${RARE * 30}) OR n > ${count - TAKEN_LATELY} THEN (ARRAY['admin', 'viewer:left', 'viewer:right'])[noise / 100000 % 3 + 1] END
  FROM generate_series(1, ${count}) n,
  LATERAL (SELECT n <= ${RARE} AS rare, abs(hashint4(n)::bigint) AS noise) seed,
  LATERAL (SELECT
    CASE WHEN rare THEN 0 ELSE n % 200 + 1 END AS agent,
    CASE WHEN rare THEN 0 WHEN noise % 100 < 40 THEN 2 WHEN noise % 100 < 42 THEN 1 ELSE 0 END AS state,
    (noise / 100 % 10 = 0)::int AS ask,
    CASE WHEN rare THEN 4 ELSE noise / 1000 % 4 END AS rank,
    (noise % 100 >= 40 AND noise / 10000 % 3 = 0)::int AS unread,
    ARRAY['tag-' || n % 13, CASE WHEN rare THEN 'rare' ELSE 'run-' || n / 20 END] AS tags,
    timezone('utc', now()) - interval '${daysOld} days' - (${count} - n) * interval '1 second' AS seen) card`;

const DERIVED = `
  INSERT INTO card_texts SELECT id, lower(concat_ws(chr(31), title, body, group_key)) FROM cards;
  INSERT INTO occurrences (card_id, number, seen_at, payload)
  SELECT id, 1, last_seen_at, json_build_object('type', type, 'title', title, 'body', body, 'category', category, 'priority', priority) FROM cards;
  INSERT INTO facet_counts (scope, state, dimension, value, count)
  SELECT coalesce(c.fleet, ''), state, dimension, value, count(*)
  FROM cards c JOIN agents a ON a.id = c.agent_id,
  LATERAL (SELECT (ARRAY['open', 'snoozed', 'archived'])[shelf / 1000 + 1] AS state) s,
  LATERAL (VALUES ('agents', a.slug), ('types', type), ('priorities', priority), ('fleets', c.fleet), ('source_apps', source_app),
    ('tags', tag_keys[1]), ('tags', tag_keys[2]), ('tally', category), ('tally', CASE WHEN read_at IS NULL THEN category || '_unread' END)
  ) facet(dimension, value)
  WHERE value IS NOT NULL GROUP BY state, dimension, value, ROLLUP (c.fleet);
  INSERT INTO fleets (name, version) SELECT fleet, max(version) FROM cards GROUP BY fleet;
  UPDATE clocks SET version = (SELECT max(version) FROM cards) WHERE name = 'feed'`;

const busyCard = (id: number, count: number): string => `
  INSERT INTO occurrences (card_id, number, seen_at, payload)
  SELECT card_id, n, seen_at, payload FROM occurrences, generate_series(2, ${count}) n WHERE card_id = ${id};
  UPDATE cards SET occurrences = ${count} WHERE id = ${id}`;

/** Fills an empty, migrated database with `count` cards, of which the last has `count` occurrences. */
export async function writeHistory(url: string, count: number, daysOld: number): Promise<void> {
  const indexes = await query(
    url,
    "SELECT indexname, indexdef FROM pg_indexes WHERE tablename IN ('cards', 'card_texts') AND indexname NOT LIKE '%pkey'",
  );
  const steps = [
    "SET work_mem = '256MB'; SET maintenance_work_mem = '512MB'",
    ...indexes.map(({ indexname }) => `DROP INDEX ${indexname}`),
    ...[AGENTS, cards(count, daysOld), DERIVED, busyCard(count, count)],
    ...indexes.map(({ indexdef }) => indexdef),
  ];
  await query(url, steps.join(';\n'));
  await query(url, 'VACUUM ANALYZE');
  await query(url, 'CHECKPOINT');
}
