import { type Card, type Page, PRIORITIES, routes } from '@agent-center/contracts';
import { type Endpoint, unavailable } from '@agent-center/runtime';
import type { MessageQueue } from '@agent-center/runtime/queue';
import {
  type CardQuery,
  isCardId,
  keepNew,
  listCards,
  markAllSeen,
  markSeen,
  type Position,
  readSeen,
  readSeenTime,
} from '@agent-center/store';
import { z } from 'zod';
import type { Reader } from '../access/identity.ts';
import type { ApiContext } from '../context.ts';
import { checkFilter } from '../feed/check-filter.ts';
import { withNamesResolved } from '../feed/named-filter.ts';
import { CursorTime, readCursor, writeCursor } from '../paging.ts';
import { appliedBefore } from './applied-before.ts';

/** A request looks through this many lists of this many cards, and then returns what it has. */
const MAX_SCANS = 10;
const SCAN_SIZE = 200;

const Cursor = z.object({
  priority: z.enum(PRIORITIES),
  last_seen_at: CursorTime,
  id: z.string().refine(isCardId),
});

function cursorAfter({ priority, last_seen_at, id }: Position): string {
  return writeCursor({ priority, last_seen_at, id });
}

export function seenEndpoints(context: ApiContext, posts: MessageQueue): Endpoint[] {
  const { on, db } = context;

  async function listNew(reader: Reader, query: Omit<CardQuery, 'states' | 'order'>): Promise<Page<Card>> {
    checkFilter(query);
    const seenBefore = (await readSeenTime(db, reader.id)) ?? '';
    const scan = { ...query, states: ['open'], order: 'recent', limit: SCAN_SIZE } as const;
    const found: Card[] = [];
    let { after } = query;
    for (let scans = 0; scans < MAX_SCANS; scans += 1) {
      const cards = await listCards(db, reader.grant, { ...scan, after });
      found.push(...(await keepNew(db, reader, cards)));
      const items = found.slice(0, query.limit);
      if (found.length > items.length) return { items, next_cursor: cursorAfter(items.at(-1) as Card) };
      const last = cards[SCAN_SIZE - 1];
      if (!last || last.last_seen_at < seenBefore) return { items, next_cursor: null };
      after = last;
    }
    return { items: found, next_cursor: after ? cursorAfter(after) : null };
  }

  return [
    on(routes.listNewCards, async ({ caller, query }) => ({
      status: 200,
      body: await listNew(caller, {
        ...(await withNamesResolved(context, caller, query)),
        after: readCursor(Cursor, query.cursor),
      }),
    })),

    on(routes.getSeen, async ({ caller, query }) => ({
      status: 200,
      body: { items: await readSeen(db, caller, query.ids) },
    })),

    on(routes.markSeen, async ({ caller, body }) => {
      await markSeen(db, caller, body.cards);
      return { status: 204 };
    }),

    on(routes.markAllSeen, async ({ caller }) => {
      const now = Date.now();
      const oldest = await posts.oldestJobs().catch((error: unknown) => {
        throw unavailable('The queue cannot be read, so nothing was marked as seen. Try again.', error);
      });
      await markAllSeen(db, caller, appliedBefore(oldest, caller.grant, now));
      return { status: 204 };
    }),
  ];
}
