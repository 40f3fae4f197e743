import {
  type CardDetail,
  type CardExportRecord,
  type StoredCard,
  type TimelineEntry,
  toCard,
} from '@agent-center/contracts';
import type { Database, Transaction } from '../database.ts';
import { cardsWhere, hasIdIn } from '../feed/card-queries.ts';
import type { CardFilter } from '../feed/card-query.ts';
import { type Grant, granted, narrowed } from '../grant.ts';
import { type Rows, select, sql } from '../sql.ts';
import { readTimelines } from '../timeline/card-timeline.ts';
import type { TimelinePage } from '../timeline/entry-rows.ts';
import type { CardPosition } from '../timeline/fold.ts';
import { findCards } from './find-cards.ts';
import { OccurrenceReader } from './occurrence-reader.ts';
import { readInTurn } from './read-in-turn.ts';

const CARDS_A_READ = 100;
/** The start of each timeline is read with its card, and is all of it for nearly every card. */
const FIRST_ENTRIES = 20;
const LATER_ENTRIES = 200;

export interface CardExport extends CardFilter {
  history: boolean;
}

/** The grant is checked again, because a card may have moved to another fleet since it was found. */
async function readWholeCards(tx: Transaction, grant: Grant, ids: readonly string[]): Promise<StoredCard[]> {
  const chosen = sql`${hasIdIn(ids)} AND ${granted(grant, 'c.fleet')} ORDER BY c.id`;
  const metadata: Rows<Pick<CardDetail, 'metadata'>> = sql`
    SELECT coalesce(c.metadata, '{}') AS metadata FROM cards c WHERE ${chosen}`;
  const [cards, beside] = await select(tx, cardsWhere(chosen), metadata);
  return cards.map((card, index) => Object.assign(card, beside[index]));
}

async function* timelineFrom(
  db: Database,
  grant: Grant,
  card: StoredCard,
  first: TimelinePage<CardPosition> | undefined,
): AsyncGenerator<TimelineEntry[], void> {
  for (let page = first; page;) {
    yield page.items;
    if (!page.next) return;
    const query = { order: 'oldest', limit: LATER_ENTRIES, after: page.next } as const;
    [page] = await readInTurn(db, (tx) => readTimelines(tx, grant, [card], query));
  }
}

async function* recordsOf(
  db: Database,
  grant: Grant,
  ids: readonly string[],
  query: CardExport,
): AsyncGenerator<CardExportRecord[], void> {
  const { cards, timelines } = await readInTurn(db, async (tx) => {
    const found = await readWholeCards(tx, narrowed(grant, query.fleet), ids);
    const start = { order: 'oldest', limit: FIRST_ENTRIES } as const;
    return { cards: found, timelines: query.history ? await readTimelines(tx, grant, found, start) : [] };
  });
  const occurrences = new OccurrenceReader(db, cards, query);

  for (const [index, card] of cards.entries()) {
    yield [{ record: 'card', ...toCard(card), metadata: card.metadata ?? {} }];
    if (!query.history) continue;
    const ofCard = { card_id: card.id, fleet: card.fleet, agent_slug: card.agent_slug };
    for await (const page of occurrences.of(card))
      yield page.map((occurrence) => ({ record: 'occurrence', ...ofCard, ...occurrence }));
    for await (const page of timelineFrom(db, grant, card, timelines[index]))
      yield page.map((entry) => ({ record: 'timeline', ...ofCard, ...entry }));
  }
}

/**
 * Each card, followed by its occurrences in the period and by its whole timeline. It holds no connection while it is
 * paused, and it yields after every read, even one that found nothing, so that its caller can always stop it soon.
 */
export async function* exportCards(
  db: Database,
  grant: Grant,
  query: CardExport,
): AsyncGenerator<CardExportRecord[], void> {
  for await (const ids of findCards(db, grant, query)) {
    yield [];
    for (let start = 0; start < ids.length; start += CARDS_A_READ)
      yield* recordsOf(db, grant, ids.slice(start, start + CARDS_A_READ).map(String), query);
  }
}
