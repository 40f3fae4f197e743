import { MAX_NOTES, NOTE_RETRY_MINUTES, type StoredCard, type TimelineEntry } from '@agent-center/contracts';
import { asWaiting } from '../blockers/waiting-ask.ts';
import type { Database } from '../database.ts';
import { changeCards } from '../feed/change-cards.ts';
import { type Grant, granted } from '../grant.ts';
import { type Rows, select, sql, type Sql } from '../sql.ts';
import {
  ENTRY_COLUMNS,
  type EntryRow,
  insertRows,
  isVisibleTo,
  NEXT_ENTRY_ID,
  THIS_TRANSACTION,
  toEntry,
} from './entry-rows.ts';
import { arrayText } from '../table.ts';

export interface Note {
  text: string;
  by: string;
}

/** A note is `repeated` if it is taken for a retry of the entry given. */
export type NoteOutcome = { result: 'added' | 'repeated'; entry: TimelineEntry } | { result: 'full' };

const NEXT_ID: Rows<{ /** @neverNull A sequence always has one. */ id: number }> =
  sql`SELECT ${NEXT_ENTRY_ID} AS id`;

/** The writer's last note among the entries `e` that meet a condition, if it is recent and says the same. */
function retriedNote({ text, by }: Note, condition: Sql): Rows<EntryRow> {
  const since = new Date(Date.now() - NOTE_RETRY_MINUTES * 60_000).toISOString();
  return sql`
    SELECT ${ENTRY_COLUMNS} FROM (
      SELECT * FROM timeline_entries e WHERE ${condition} AND e.kind = 'note' AND e.by = ${by} AND e.at > ${since}::timestamp
      ORDER BY e.at DESC, e.id DESC LIMIT 1
    ) e WHERE e.detail->>'text' = ${text}`;
}

/** Undefined if there is no such card. `check` throws if the writer may not leave a note on it. */
export function addCardNote(
  db: Database,
  cardId: string,
  note: Note,
  check: (card: StoredCard) => void,
): Promise<NoteOutcome | undefined> {
  return changeCards(db, [cardId], async ([card], feed): Promise<NoteOutcome | undefined> => {
    if (!card) return undefined;
    check(card);
    const [[retried], [next]] = await feed.read(
      retriedNote(note, sql`e.card_id = ${card.id}::bigint`),
      NEXT_ID,
    );
    if (retried) return { result: 'repeated', entry: toEntry(retried, 'card') };
    if (card.notes >= MAX_NOTES) return { result: 'full' };

    const { text, by } = note;
    const row = { id: next?.id ?? 0, at: new Date().toISOString(), by };
    const cause = asWaiting(card)?.cause;
    const place = {
      card_id: card.id,
      fires: card.occurrences,
      fleets: [card.fleet],
      cause,
      cards: cause ? 1 : undefined,
    };
    feed.draft.put({ ...card, notes: card.notes + 1 });
    feed.writes.push(insertRows([{ ...row, ...place, event: { kind: 'note', text } }]));
    return { result: 'added', entry: toEntry({ ...row, kind: 'note', detail: { text } }, 'card') };
  });
}

/** The granted fleets in which asks wait on a cause. */
export async function fleetsWaitingOn(db: Database, grant: Grant, cause: string): Promise<string[]> {
  const parts: Rows<{ fleet: string }> = sql`
    SELECT fleet FROM blocker_parts WHERE cause = ${cause} AND cards > 0 AND ${granted(grant, 'fleet')}`;
  return (await select(db, parts))[0].map(({ fleet }) => fleet);
}

/** It is one row, however many asks there are, and changes no card. Only the readers of `fleets` will see it. */
export function addBlockerNote(
  db: Database,
  cause: string,
  fleets: readonly string[],
  note: Note,
): Promise<NoteOutcome> {
  const isOnBlocker = sql`e.cause = ${cause} AND e.cards IS NULL
    AND e.at > (SELECT coalesce(max(at), '-infinity') FROM blocker_ends WHERE cause = ${cause})`;
  const counted: Rows<{ notes: number }> = sql`
    SELECT count(*)::int AS notes FROM timeline_entries e WHERE ${isOnBlocker} AND e.kind = 'note' AND ${isVisibleTo(fleets)}`;
  const retry = retriedNote(note, sql`${isOnBlocker} AND e.fleets @> ${arrayText(fleets)}::text[]`);
  return db.$transaction(async (tx): Promise<NoteOutcome> => {
    // A retry can arrive while the first attempt is still being written.
    await tx.$executeRaw`SELECT pg_advisory_xact_lock('timeline_entries'::regclass::oid::int, hashtext(${cause}))`;
    const [[retried], [count], [next]] = await select(tx, retry, counted, NEXT_ID);
    if (retried) return { result: 'repeated', entry: toEntry(retried, 'blocker') };
    if ((count?.notes ?? 0) >= MAX_NOTES) return { result: 'full' };

    const { text, by } = note;
    const row = { id: next?.id ?? 0, at: new Date().toISOString(), by };
    await tx.$executeRaw(
      insertRows([{ ...row, cause, fleets, event: { kind: 'note', text } }], THIS_TRANSACTION),
    );
    return { result: 'added', entry: toEntry({ ...row, kind: 'note', detail: { text } }, 'blocker') };
  });
}
