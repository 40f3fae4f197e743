import type { Blocker, Card, Client, FeedQuery } from '@agent-center/client';

/** A line of Needs you. */
export type Row = Card | Blocker;

export const isBlockerRow = (row: Row): row is Blocker => 'agents' in row;

/** The causes of a page go into one URL, which has to stay short enough for any proxy. */
const PAGE_SIZE = 100;
/** Each page adds a row at least, so this many fill the menu. */
const MAX_PAGES = 20;

async function blockersOf(client: Client, cards: Card[]): Promise<Map<string | null, Blocker>> {
  const causes = [...new Set(cards.flatMap(({ cause }) => cause ?? []))];
  // Version 1.0.0 of the server gives cards no cause, so there each ask is a row.
  if (causes.length === 0) return new Map();
  const { items } = await client.blockers({ cause: causes, limit: PAGE_SIZE });
  return new Map(items.map((blocker) => [blocker.cause, blocker]));
}

/**
 * The first rows of the asks that match. A blocker takes the place of its first card, and later pages leave its
 * cards out, so that a large one costs a single page.
 */
export async function readRows(client: Client, query: FeedQuery, count: number): Promise<Row[]> {
  const rows = new Set<Row>();
  let cursor: string | undefined;
  for (let pages = 0; pages < MAX_PAGES && rows.size < count; pages++) {
    const folded = [...rows].filter(isBlockerRow).map(({ cause }) => cause);
    const except_cause = folded.length > 0 ? folded : undefined;
    const page = await client.page({
      ...query,
      category: 'attention',
      except_cause,
      limit: PAGE_SIZE,
      cursor,
    });
    const blockers = await blockersOf(client, page.items);
    for (const card of page.items) rows.add(blockers.get(card.cause) ?? card);
    if (!page.next_cursor) break;
    cursor = page.next_cursor;
  }
  return [...rows].slice(0, count);
}
