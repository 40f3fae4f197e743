import type { Period } from '@agent-center/contracts';
import { sql, type Sql } from '../sql.ts';

/**
 * How many fires of `card` came before the first whose time `fire.at` meets `isLater`. No index has that time, so it
 * is a binary search. An occurrence that has been pruned counts as being at the card's first fire.
 */
export function firesUntil(isLater: Sql): Sql {
  return sql`(
    WITH RECURSIVE range (low, high) AS (
      SELECT 0::bigint, card.occurrences
      UNION ALL
      SELECT CASE WHEN is_later THEN low ELSE middle END, CASE WHEN is_later THEN middle - 1 ELSE high END
      FROM range, LATERAL (SELECT (low + high + 1) / 2 AS middle) m, LATERAL (
        SELECT ${isLater} AS is_later FROM (
          SELECT coalesce((SELECT seen_at FROM occurrences WHERE card_id = card.id AND number = middle),
            card.first_seen_at) AS at
        ) fire OFFSET 0
      ) tried WHERE low < high
    ) SELECT max(low) FROM range)`;
}

/** The fires of a period are those with a number above `after`, up to `last`. */
export interface FireRange {
  /** @neverNull The search always has a result. */
  after: number;
  /** @neverNull The search always has a result. */
  last: number;
}

/** The columns of a `FireRange`, for `card`. */
export function firesIn({ since, until }: Period): Sql {
  const before = (time: string): Sql => firesUntil(sql`fire.at >= ${time}::timestamp`);
  return sql`${since ? before(since) : sql`0::bigint`} AS after, ${until ? before(until) : sql`card.occurrences`} AS last`;
}
