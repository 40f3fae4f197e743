import { FEED_PREFIX, type StoredCard } from '@agent-center/contracts';
import { auditEntry } from '../audit.ts';
import { ASK_KEY_PREFIX } from '../awareness/keys.ts';
import type { Database } from '../database.ts';
import { DELETED_TITLE, withEditedItems } from '../digest/ping-content.ts';
import { changeCards } from '../feed/change-cards.ts';
import { withPingsLock } from '../pings/pending-notices.ts';
import type { PingContent } from '../pings/pings.ts';
import { deleteRows, inChunks, ROW_CHUNK } from '../retention/chunks.ts';
import { sql } from '../sql.ts';
import { withCounterLock } from '../version-counters.ts';
import type { PingRow } from './erase-pings.ts';
import { editRows } from './erase-rows.ts';
import { walkTable } from './walk-table.ts';

/** A ping that is about other cards too keeps those, and its words are made from them. */
function withoutCard(news: PingContent, id: string): PingContent {
  const cards = news.cards.filter((card) => card.id !== id);
  const lines = cards.map(({ agent_name, title }) => `${agent_name}: ${title}`);
  return news.kind === 'summary'
    ? { ...news, cards, text: lines.join('\n') }
    : { ...news, cards, title: lines[0] ?? DELETED_TITLE, text: cards[0]?.body ?? '' };
}

/**
 * An incident has the title of its last trigger, and repeats that in its later events. It resolves once a worker
 * finds that its asks are gone. If its trigger was never sent, the asks that are left need another.
 */
async function removeFromPings(db: Database, id: string): Promise<void> {
  const quotesCard = sql`CASE WHEN strpos(r.news::text, ${`"${id}"`}) > 0
    THEN EXISTS (SELECT FROM json_array_elements(r.news->'cards') card WHERE card->>'id' = ${id}) ELSE false END`;
  await walkTable({ db }, { table: 'pings', condition: quotesCard }, async (isMatch) => {
    await withPingsLock(db, async (tx) => {
      const incidents = sql`
        SELECT r.destination_id, r.news->'incident'->>'id' AS id FROM pings r
        WHERE ${isMatch} AND r.news->'incident' IS NOT NULL AND r.news->'cards'->0->>'id' = ${id}`;
      await tx.$executeRaw`
        WITH quoting AS (${incidents}),
        unsent AS (
          UPDATE pings r SET status = 'failed', detail = 'Its card was deleted before it could be sent'
          WHERE ${isMatch} AND status = 'pending' AND json_array_length(news->'cards') = 1
          RETURNING (news->'incident'->>'id')::uuid AS id
        ),
        titled AS (
          UPDATE incidents i SET title = ${DELETED_TITLE},
            is_requested = is_requested OR EXISTS (SELECT FROM unsent WHERE unsent.id = i.id), is_due = true
          WHERE id IN (SELECT id::uuid FROM quoting)
        )
        UPDATE pings p SET news = jsonb_set(news::jsonb, '{title}', to_jsonb(${DELETED_TITLE}::text))::json FROM quoting
        WHERE p.destination_id = quoting.destination_id AND p.news->'incident'->>'id' = quoting.id
          AND json_array_length(p.news->'cards') = 0`;
    });
    await editRows<PingRow>(db, 'pings', isMatch, ({ news }) => ({ news: withoutCard(news, id) }));
  });
}

async function removeFromDigests(db: Database, id: string): Promise<void> {
  const mayQuoteCard = sql`CASE WHEN strpos(r.news::text, ${`"${id}"`}) > 0 THEN r.news->'digest' IS NOT NULL ELSE false END`;
  await walkTable({ db }, { table: 'pings', condition: mayQuoteCard }, (isMatch) =>
    editRows<PingRow>(db, 'pings', isMatch, ({ news }) => ({
      news: withEditedItems(news, (item, isRun) =>
        item.id === id && !isRun ? { ...item, title: DELETED_TITLE } : item,
      ),
    })),
  );
}

async function removeCopies(db: Database, id: string): Promise<void> {
  // The locks are also taken to wait for a writer that has read the card.
  await withCounterLock(
    db,
    'signals',
    (tx) => tx.$executeRaw`
      DELETE FROM signals WHERE key = ${ASK_KEY_PREFIX + id}
        AND channel_id = ANY(ARRAY(SELECT id FROM channels WHERE starts_with(name, ${FEED_PREFIX})))`,
  );
  await withPingsLock(db, () => Promise.resolve());
  await removeFromPings(db, id);
  await removeFromDigests(db, id);
}

/**
 * Deletes a card and all that quotes it, and returns false if it is gone already. `check` throws if the card is not
 * the caller's to delete. The card itself goes last, so that an attempt which fails can be made again.
 */
export async function deleteCard(
  db: Database,
  id: string,
  by: string,
  check: (card: StoredCard) => void,
): Promise<boolean> {
  const exists = await changeCards(db, [id], ([card]) => (card && check(card), Boolean(card)));
  if (!exists) return false;
  const isOfCard = sql`card_id = ${id}::bigint`;
  await inChunks(ROW_CHUNK, (from = '0') =>
    deleteRows(db, 'occurrences', 'number', sql`${isOfCard} AND number > ${from}::bigint`),
  );
  await removeCopies(db, id);

  await changeCards(db, [id], ([card], { draft, writes }) => {
    if (!card) return;
    const { alarm_id, agent_slug: agent, fleet, occurrences } = card;
    draft.delete(card);
    if (alarm_id) draft.alarmEnds.push({ alarm_id, at: new Date().toISOString(), by });
    writes.push(
      sql`DELETE FROM occurrences WHERE ${isOfCard}`,
      auditEntry({ by, action: 'card.delete', target: id, fleets: [fleet], detail: { agent, occurrences } }),
    );
  });
  await removeCopies(db, id);
  await withPingsLock(
    db,
    (tx) => tx.$executeRaw`
      WITH dropped AS (DELETE FROM incident_asks WHERE ${isOfCard} RETURNING incident_id)
      UPDATE incidents SET is_due = true WHERE id IN (SELECT incident_id FROM dropped)`,
  );
  return true;
}
