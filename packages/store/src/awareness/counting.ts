import { raw, sql, type Sql } from '../sql.ts';
import { eventShelves } from './stored-signal.ts';

export const EVENT_SHELVES: Sql = raw(`unnest('{${eventShelves().join()}}'::smallint[]) AS shelves(shelf)`);

/** `number` and `at` of the first event after a version in `channels c`, or no row. One probe for each shelf. */
export function firstEventAfter(version: Sql): Sql {
  return sql`
    SELECT first.* FROM ${EVENT_SHELVES}, LATERAL (
      SELECT number, at FROM signals WHERE channel_id = c.id AND shelf = shelves.shelf AND id > ${version} ORDER BY id LIMIT 1
    ) first ORDER BY number LIMIT 1`;
}

/** Exact, at the same cost for ten as for a million. */
export function countEventsAfter(version: Sql): Sql {
  return sql`coalesce((SELECT c.events - number + 1 FROM (${firstEventAfter(version)}) first), 0)`;
}
