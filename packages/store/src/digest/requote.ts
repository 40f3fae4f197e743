import type { DigestRun } from '@agent-center/contracts';
import { type AskText, titleOfCause } from '../blockers/cause.ts';
import { findBlockerTitle } from '../blockers/read-blockers.ts';
import type { Transaction } from '../database.ts';
import { narrowed } from '../grant.ts';
import type { PingContent } from '../pings/pings.ts';
import { type Rows, select, sql } from '../sql.ts';
import { DELETED_TITLE, withEditedItems } from './ping-content.ts';

const CLEARED_TITLE = 'A blocker that has just cleared';

const idsOf = (items: readonly { id: string | null }[]): string[] => items.flatMap(({ id }) => id ?? []);

function textsOfCards(ids: readonly string[]): Rows<AskText & { id: string }> {
  return sql`SELECT id::text, type, title, body, blocked_on, actions FROM cards WHERE id = ANY(${ids}::bigint[])`;
}

function textsOfRuns(ids: readonly string[]): Rows<Pick<DigestRun, 'id' | 'title' | 'detail'>> {
  return sql`SELECT id::text, coalesce(name, run_id) AS title, detail FROM runs WHERE id = ANY(${ids}::bigint[])`;
}

/**
 * Reads again all that a digest quotes. Call it under the pings lock, in the transaction that stores the ping.
 * Erasing and deleting take that lock between changing a text and searching the pings, so either this sees their
 * change or they see this ping. Counting takes too long to be done under the lock.
 */
export async function requoted(tx: Transaction, content: PingContent): Promise<PingContent> {
  if (!content.digest) return content;
  const { waiting, settled, blockers, runs, loud, fleet } = content.digest;
  const cardItems = [...waiting.items, ...settled.items, ...content.digest.new, ...(loud ?? [])];
  const cleared = blockers.items.filter(({ cleared_at }) => cleared_at);
  const [cards, runTexts] = await select(
    tx,
    textsOfCards(idsOf([...cardItems, ...cleared])),
    textsOfRuns(idsOf(runs.items)),
  );
  const cardWith = (id: string): AskText | undefined => cards.find((card) => card.id === id);

  const texts = new Map<object, { title: string } | undefined>();
  for (const item of cardItems)
    if (item.id) texts.set(item, { title: cardWith(item.id)?.title ?? DELETED_TITLE });
  for (const item of runs.items)
    texts.set(
      item,
      runTexts.find(({ id }) => id === item.id),
    );
  for (const item of cleared) {
    const card = cardWith(item.id);
    texts.set(item, { title: card ? titleOfCause(card, []) : DELETED_TITLE });
  }
  const grant = narrowed('all', fleet ?? undefined);
  for (const item of blockers.items.filter(({ cleared_at }) => !cleared_at))
    texts.set(item, { title: (await findBlockerTitle(tx, grant, item.id)) ?? CLEARED_TITLE });
  return withEditedItems(content, (item) => ({ ...item, ...texts.get(item) }));
}
