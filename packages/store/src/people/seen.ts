import type { Card, SeenCard } from '@agent-center/contracts';
import type { Database, Transaction } from '../database.ts';
import { bucketNumber, BUCKETS } from '../feed/buckets.ts';
import { isCardId } from '../feed/card-columns.ts';
import { type Grant, granted } from '../grant.ts';
import { iso, type Rows, select, sql, type Sql } from '../sql.ts';
import { table } from '../table.ts';

// A card is new to a person while it has fired more often than they have seen. Fires are counted for each card,
// because a single time or version would also cover the cards that a filter hid or a backlog held up. Only
// "mark everything as seen" stores a time, which stands in for the counts of all older cards.

/** Whose marks they are, and which fleets they may read. */
export interface Seer {
  id: string;
  grant: Grant;
}

/** The cards that last fired before this are seen. */
export async function readSeenTime(db: Database, reader: string): Promise<string | undefined> {
  const position: Rows<{ fired_before: string }> = sql`
    SELECT ${iso('fired_before')} AS fired_before FROM seen_positions WHERE reader = ${reader}`;
  const [[found]] = await select(db, position);
  return found?.fired_before;
}

/** How many fires of each card the person has seen. A card that they cannot read is left out. */
export async function readSeen(
  db: Database,
  { id, grant }: Seer,
  ids: readonly string[],
): Promise<SeenCard[]> {
  const seen: Rows<SeenCard> = sql`
    SELECT c.id::text,
      CASE WHEN c.last_seen_at < p.fired_before THEN c.occurrences ELSE coalesce(s.occurrences, 0) END AS occurrences
    FROM cards c
    LEFT JOIN seen_cards s ON s.reader = ${id} AND s.card_id = c.id
    LEFT JOIN seen_positions p ON p.reader = ${id}
    WHERE c.id = ANY(${ids.filter(isCardId)}::bigint[]) AND ${granted(grant, 'c.fleet')} ORDER BY c.id`;
  return (await select(db, seen))[0];
}

export async function keepNew(db: Database, seer: Seer, cards: readonly Card[]): Promise<Card[]> {
  const ids = cards.map(({ id }) => id);
  const seen = new Map((await readSeen(db, seer, ids)).map(({ id, occurrences }) => [id, occurrences]));
  return cards.filter(({ id, occurrences }) => occurrences > (seen.get(id) ?? Infinity));
}

/** A mark never goes back. The order keeps two of one person's browsers from deadlocking. */
function saveMarks(reader: string, marks: Sql): Sql {
  return sql`
    INSERT INTO seen_cards AS s (reader, card_id, occurrences, fired_at)
    SELECT ${reader}, m.* FROM (${marks}) m ORDER BY m.id
    ON CONFLICT (reader, card_id) DO UPDATE SET occurrences = excluded.occurrences, fired_at = excluded.fired_at
    WHERE s.occurrences < excluded.occurrences`;
}

export async function markSeen(db: Database, { id, grant }: Seer, cards: readonly SeenCard[]): Promise<void> {
  const known = cards.filter((card) => isCardId(card.id));
  const sent = table(known, { id: 'bigint', occurrences: 'bigint' });
  const marks = sql`
    SELECT c.id, least(max(sent.occurrences), c.occurrences), c.last_seen_at
    FROM ${sent} sent JOIN cards c ON c.id = sent.id WHERE ${granted(grant, 'c.fleet')} GROUP BY c.id`;
  await db.$executeRaw(saveMarks(id, marks));
}

/**
 * `appliedBefore` is a time before which no post is still on its way. The cards that have fired since then get
 * marks of their own, so that a post which was queued before this call still counts as new when it arrives.
 */
export async function markAllSeen(db: Database, { id, grant }: Seer, appliedBefore: Date): Promise<void> {
  const time = sql`${appliedBefore.toISOString()}::timestamp`;
  const recent = sql`
    SELECT c.id, c.occurrences, c.last_seen_at FROM cards c
    WHERE c.shelf = ANY(${BUCKETS.map(bucketNumber)}::smallint[]) AND c.last_seen_at >= ${time}
      AND ${granted(grant, 'c.fleet')}`;
  await db.$executeRaw(saveMarks(id, recent));
  await db.$executeRaw`
    INSERT INTO seen_positions (reader, fired_before) VALUES (${id}, ${time})
    ON CONFLICT (reader) DO UPDATE SET fired_before = excluded.fired_before`;
}

export async function forgetSeen(db: Transaction, reader: string): Promise<void> {
  await db.seenCard.deleteMany({ where: { reader } });
  await db.seenPosition.deleteMany({ where: { reader } });
}
